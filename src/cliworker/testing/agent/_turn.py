"""One request being answered: all that an action can reach."""

from __future__ import annotations

import os
from queue import Empty

from cliworker.testing.agent._sessions import Session
from cliworker.testing.agent._wire import CANCEL, Wire, frame, write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from cliworker.testing.agent._script import Json
    from cliworker.testing.agent._wire import Inbox


class Cancelled(Exception):
    """The client sent `session/cancel`."""


class Turn:
    def __init__(self, wire: Wire, request: Json, inbox: Inbox) -> None:
        self.wire = wire
        self.inbox = inbox
        self.params: Json = request.get("params") or {}
        self.session = Session("", cwd="")
        self.said: list[str] = []
        self.result: Json = {}
        """Added to the answer that ends a prompt."""
        self._unanswered = [request["id"]] if "id" in request else []

    def answer(self, **outcome: object) -> None:
        """Only the first answer is sent; whatever follows it comes late."""
        if self._unanswered:
            if self.said:
                self.session.remember(role="agent", text="".join(self.said))
            write(frame({"id": self._unanswered.pop(), **outcome}))

    def end(self, stop_reason: str) -> None:
        self.answer(result={"stopReason": stop_reason, **self.result})

    def frame(self, update: Json, session: str | None = None) -> bytes:
        params = {"sessionId": session or self.session.id, "update": update}
        return frame({"method": "session/update", "params": params})

    def update(self, update: Json, session: str | None = None) -> None:
        write(self.frame(update, session))

    def say(self, text: str) -> None:
        self.said.append(text)
        self.update(chunk("agent_message", text))

    def start_tool(
        self, title: str, kind: str, status: str = "in_progress", **more: object
    ) -> Json:
        call = {
            "toolCallId": os.urandom(6).hex(),
            "title": title,
            "kind": kind,
            "status": status,
            **more,
        }
        self.update({"sessionUpdate": "tool_call", **call})
        return call

    def finish_tool(self, call: Json, status: str, output: str = "", **more: object) -> None:
        if output:
            more["content"] = [{"type": "content", "content": {"type": "text", "text": output}}]
        change = {"toolCallId": call["toolCallId"], "status": status, **more}
        self.update({"sessionUpdate": "tool_call_update", **change})

    def ask(self, method: str, params: Json) -> Json:
        self.wire.ask(method, {"sessionId": self.session.id, **params}, self.inbox)
        reply: Json = self.wait()
        return reply

    def wait(self, seconds: float | None = None) -> Any:
        """The next thing in the inbox, or `None` when time is up. Every wait can be cancelled."""
        try:
            news = self.inbox.get(timeout=seconds)
        except Empty:
            return None
        if news is CANCEL:
            raise Cancelled
        return news


def chunk(kind: str, text: str) -> Json:
    return {"sessionUpdate": f"{kind}_chunk", "content": {"type": "text", "text": text}}
