"""Answers `session/request_permission`."""

import anyio

from cliworker.adapter.acp._tools import ToolCall
from cliworker.adapter.channel import Message
from cliworker.adapter.turn import Reporter


class Permissions:
    def __init__(self) -> None:
        self._open: set[anyio.CancelScope] = set()

    async def answer(self, call: ToolCall, options: list[Message], report: Reporter) -> Message:
        """Only ever for this once: an agent may save "always" in the person's own settings."""
        ids = {option.get("kind"): option["optionId"] for option in reversed(options)}
        allowed = await self._decide(call, report, can_allow="allow_once" in ids)
        call.denied = allowed is False
        chosen = None if allowed is None else ids.get("allow_once" if allowed else "reject_once")
        if chosen is None:
            return {"outcome": {"outcome": "cancelled"}}
        return {"outcome": {"outcome": "selected", "optionId": chosen}}

    def cancel(self) -> None:
        """The protocol wants an answer to every open request of a cancelled turn."""
        for scope in self._open:
            scope.cancel()

    async def _decide(self, call: ToolCall, report: Reporter, *, can_allow: bool) -> bool | None:
        if not can_allow:
            report.denial(f"{call.title} (the agent offers no way to allow it only once)", call.id)
            return False
        with anyio.CancelScope() as scope:
            self._open.add(scope)
            try:
                return await report.approve(call.approval())
            finally:
                self._open.remove(scope)
        return None
