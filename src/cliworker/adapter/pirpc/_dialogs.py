"""Extensions' dialogs: our gate's become approvals, and the others' become questions."""

import json
from collections.abc import Awaitable, Callable
from pathlib import Path

import anyio

from cliworker.adapter.channel import Message
from cliworker.adapter.launch import Launch
from cliworker.adapter.pirpc._tools import tool_call
from cliworker.model.question import Field, Option

GATE_FILE = Path(__file__).with_name("gate.js")
_GATE = "cliworker-gate"
_DISPLAY_ONLY = ("setStatus", "setWidget", "setTitle", "set_editor_text", "open_url")
_YES_OR_NO = [Option(value="no", label="No"), Option(value="yes", label="Yes")]


class Dialogs:
    def __init__(self, launch: Launch, send: Callable[[Message], Awaitable[None]]) -> None:
        self._launch = launch
        self._send = send
        self._open: dict[str, anyio.CancelScope] = {}
        self.gate_loaded = False
        self.denied: set[str] = set()
        """The ids of the calls that the gate blocked."""

    def receive(self, request: Message) -> None:
        method = request.get("method")
        if method == "notify" and request.get("message") == _GATE:
            self.gate_loaded = True
        elif method == "notify":
            self._launch.report.note(str(request.get("message")))
        elif method == "cancel":
            if scope := self._open.pop(request["targetId"], None):
                scope.cancel()
        elif method not in _DISPLAY_ONLY:
            self._open[request["id"]] = self._launch.start_soon(self._answer, request)

    async def _answer(self, request: Message) -> None:
        answer: Message = {"cancelled": True}
        timeout = request.get("timeout")
        with anyio.move_on_after(timeout / 1000 if timeout else None):
            if (request["method"], request.get("title")) == ("confirm", _GATE):
                answer = {"confirmed": await self._permits(json.loads(request["message"]))}
            elif request["method"] in ("confirm", "select", "input", "editor"):
                answer = await self._ask(request) or answer
        self._open.pop(request["id"], None)
        await self._send({"type": "extension_ui_response", "id": request["id"], **answer})

    async def _permits(self, fields: Message) -> bool:
        call = tool_call(fields["id"], fields["name"], fields.get("arguments"))
        directory = self._launch.settings.directory
        if call.only_looks or await self._launch.report.approve(call.approval(directory)):
            return True
        self.denied.add(call.id)
        return False

    async def _ask(self, request: Message) -> Message | None:
        confirms = request["method"] == "confirm"
        choices = [Option(value=it, label=it) for it in request.get("options") or ()]
        options = _YES_OR_NO if confirms else choices
        label = request.get("message") or request.get("placeholder") or request["title"]
        field = Field(id="answer", label=label, options=options, takes_text=not options)
        answer = await self._launch.report.ask(request["title"], [field])
        if answer is None:
            return None
        return {"confirmed": answer["answer"] == "yes"} if confirms else {"value": answer["answer"]}
