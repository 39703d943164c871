"""One tool call, through however many questions it raises."""

import secrets
from dataclasses import dataclass, replace
from typing import Any

from mcp import types
from mcp.server.context import ServerRequestContext
from mcp.shared.exceptions import MCPError
from mcp_types.version import MODERN_PROTOCOL_VERSIONS

from cliworker.bridges.mcp import forms
from cliworker.bridges.mcp.parent import Origin, Parent
from cliworker.extension import HostApi, ToolReply
from cliworker.model.caller import Caller
from cliworker.model.errors import Refused
from cliworker.model.question import AnswerNeeded, Question

Context = ServerRequestContext[Any]
Form = types.ElicitRequestFormParams
Result = types.CallToolResult | types.InputRequiredResult

_ROUNDS = 9
"""Clients give up on a call after ten round trips, and a busy worker may ask more often."""
_ASK_AGAIN = "The person has answered, and there is another question. Repeat this call."
_IN_DOUBT = (
    "Tell the person: cliworker cannot tell this harness's mode, so it acts as in read-only mode."
)
_MOST_PAUSED = 64
"""A client need not say that it has given up on a call. One that is forgotten only asks again."""


@dataclass(frozen=True)
class _Paused:
    origin: Origin
    question: Question


class Calls:
    def __init__(self, host: HostApi) -> None:
        self._host = host
        self._paused: dict[str, _Paused] = {}
        """Calls that the client will repeat with an answer, by the state that it echoes."""

    async def handle(
        self, parent: Parent, context: Context, params: types.CallToolRequestParams
    ) -> Result:
        try:
            origin = await self._resume(params) or _begin(parent, context)
            return await self._run(origin, context, params)
        except Refused as refusal:
            return _result([str(refusal)], is_error=True)

    async def _resume(self, params: types.CallToolRequestParams) -> Origin | None:
        paused = self._paused.pop(params.request_state or "", None)
        if paused is None:
            return None
        response = (params.input_responses or {}).get(paused.question.id)
        if isinstance(response, types.ElicitResult):
            await self._settle(paused.origin.caller, paused.question, response)
        return paused.origin

    async def _run(
        self, origin: Origin, context: Context, params: types.CallToolRequestParams
    ) -> Result:
        caller = origin.caller
        while True:
            try:
                reply = await self._host.call_tool(caller, params.name, params.arguments or {})
            except AnswerNeeded as needed:
                question = needed.question
            else:
                return await self._finish(origin, reply)
            if len(caller.answers) >= _ROUNDS:
                return _result([_ASK_AGAIN])
            form = forms.form(question, clips_messages=origin.clips_messages)
            if context.protocol_version in MODERN_PROTOCOL_VERSIONS:
                return self._pause(_Paused(origin, question), form)
            await self._settle(caller, question, await _elicit(context, form))

    def _pause(self, paused: _Paused, form: Form) -> types.InputRequiredResult:
        state = secrets.token_hex(16)
        self._paused[state] = paused
        if len(self._paused) > _MOST_PAUSED:
            del self._paused[next(iter(self._paused))]
        requests: types.InputRequests = {paused.question.id: types.ElicitRequest(params=form)}
        return types.InputRequiredResult(input_requests=requests, request_state=state)

    async def _settle(self, caller: Caller, question: Question, given: types.ElicitResult) -> None:
        answer = {"id": question.id, "answer": forms.answer(question, given)}
        await self._host.call(caller, "questions.answer", answer)
        caller.answers.append(question.id)

    async def _finish(self, origin: Origin, reply: ToolReply) -> types.CallToolResult:
        try:
            wanted = origin.takes_notices and not reply.is_error
            notices = await self._host.call(origin.caller, "inbox.take") if wanted else []
        except Refused:
            notices = []  # They keep, and the reply must not be lost over them.
        doubts = [f"{_IN_DOUBT} {origin.doubt}"] if origin.doubt else []
        texts = [reply.text, *doubts, *(notice["text"] for notice in notices)]
        return _result(texts, is_error=reply.is_error)


def _begin(parent: Parent, context: Context) -> Origin:
    origin = parent.origin(context.meta or {})
    can_ask = origin.caller.can_ask and _shows_forms(context.session.client_capabilities)
    caller = origin.caller.model_copy(update={"can_ask": can_ask, "answers": []})
    return replace(origin, caller=caller)


def _shows_forms(capabilities: types.ClientCapabilities | None) -> bool:
    elicitation = capabilities.elicitation if capabilities else None
    # Before there were two modes, an empty declaration meant forms.
    return elicitation is not None and (elicitation.form is not None or elicitation.url is None)


async def _elicit(context: Context, form: Form) -> types.ElicitResult:
    try:
        return await context.session.elicit_form(
            form.message, form.requested_schema, context.request_id
        )
    except MCPError as error:
        advice = "They can answer a worker with `cliworker approve` or in `cliworker panel`."
        raise Refused(f"This client could not ask the person: {error}. {advice}") from None


def _result(texts: list[str], *, is_error: bool = False) -> types.CallToolResult:
    content = types.TextContent(text="\n\n".join(texts))
    return types.CallToolResult(content=[content], is_error=is_error)
