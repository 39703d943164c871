"""The tools, and the hooks around each turn."""

import json
import logging
import threading
from functools import partial
from typing import Any

from . import hermes
from .client import ANSWER_NEEDED, Client, ServiceError
from .notices import Notices
from .questions import Questions, Unanswered
from .service import Line, after

_BOOT_SECONDS = 30
_PRE_STEP_SECONDS = 8
# How the messages that Hermes writes for itself begin.
_NOT_HUMAN = ("[IMPORTANT:", "[System", "[ASYNC DELEGATION", "[Continuing toward")
_UNANSWERED = "The person has not answered. Tell them, and do not ask again until they say so."
_log = logging.getLogger("cliworker")


class Bridge:
    def __init__(self, ctx: Any, harness: hermes.Hermes, client: Client) -> None:
        self._ctx = ctx
        self._harness = harness
        self._client = client
        self._questions = Questions(client)
        self._notices = Notices(client, harness)
        self._parents: dict[str, str] = {}

    def offer_tools(self) -> None:
        for tool in self._ask_briefly("tools", _BOOT_SECONDS, caller=hermes.caller()):
            schema = {key: tool[key] for key in ("name", "description", "parameters")}
            handler = partial(self._use_tool, tool["name"])
            self._ctx.register_tool(tool["name"], "cliworker", schema, handler)

    def begin_turn(
        self, session_id: str, user_message: object, platform: str = "", **_: object
    ) -> dict[str, str] | None:
        if platform == "subagent" or _is_review():
            return None
        self._notices.unwatch(session_id)
        message = _text_of(user_message)
        routing = []
        if not message.startswith(_NOT_HUMAN):
            caller = self._caller(session_id)
            routing = self._ask_briefly(
                "pre_step", _PRE_STEP_SECONDS, caller=caller, message=message
            )
        additions = [*self._notices.details(session_id, message), *routing]
        return {"context": "\n\n".join(additions)} if any(additions) else None

    def await_news(self, session_id: str, **_: object) -> None:
        if not _is_review():
            self._notices.watch(session_id)

    def forget(self, session_id: str, **_: object) -> None:
        self._notices.forget(session_id)

    def adopt(self, parent_session_id: str, child_session_id: str, **_: object) -> None:
        """A subagent's workers belong to the person's conversation, which outlasts it."""
        self._parents[child_session_id] = self._parents.get(parent_session_id, parent_session_id)

    def _use_tool(
        self, name: str, arguments: dict[str, Any], session_id: str = "", **_: object
    ) -> str:
        try:
            reply = self._call_asking(self._parents.get(session_id, session_id), name, arguments)
        except Unanswered:
            reply = {"is_error": True, "text": _UNANSWERED}
        except ServiceError as error:
            reply = {"is_error": True, "text": str(error)}
        text = str(reply["text"])
        return json.dumps({"error": text}, ensure_ascii=False) if reply["is_error"] else text

    def _call_asking(self, session: str, name: str, arguments: dict[str, Any]) -> Any:
        caller = {**self._caller(session), "answers": []}
        params = {"caller": caller, "name": name, "arguments": arguments}
        while True:
            try:
                return Line(self._client).request("call_tool", params, hermes.is_interrupted)
            except ServiceError as error:
                if error.code != ANSWER_NEEDED or not (screen := self._harness.screen(session)):
                    raise
                self._questions.put(error.data, caller, screen)
                caller["answers"].append(error.data["id"])

    def _caller(self, session: str) -> dict[str, Any]:
        screen = self._harness.screen(session)
        return hermes.caller(session or None, can_ask=bool(screen and screen.clarify))

    def _ask_briefly(self, method: str, seconds: float, **params: object) -> list[Any]:
        """Hermes goes on without us if the service is slow or gone."""
        try:
            return list(Line(self._client).request(method, params, after(seconds)))
        except ServiceError as error:
            _log.warning("cliworker: %s", error)
            return []


def _is_review() -> bool:
    """Hermes reviews a session in the background, under the session's own id."""
    return threading.current_thread().name == "bg-review"


def _text_of(message: object) -> str:
    """A message with images is a list of parts."""
    if isinstance(message, list):
        return "\n".join(part.get("text", "") for part in message if isinstance(part, dict))
    return str(message)
