"""Answers `session/request_permission`."""

import anyio

from cliworker.adapter.acp._tools import ToolCall
from cliworker.adapter.channel import Message
from cliworker.adapter.turn import Approval, Reporter


class Permissions:
    def __init__(self) -> None:
        self._open: set[anyio.CancelScope] = set()

    async def answer(self, call: ToolCall, options: list[Message], report: Reporter) -> Message:
        """Only ever for this once: an agent may save "always" in the person's own settings."""
        ids = {option.get("kind"): option["optionId"] for option in reversed(options)}
        if "allow_once" in ids:
            allowed = await self.decide(call, report)
        else:
            allowed, call.denied = False, True
            report.denial(f"{call.title} (the agent offers no way to allow it only once)", call.id)
        chosen = None if allowed is None else ids.get("allow_once" if allowed else "reject_once")
        if chosen is None:
            return {"outcome": {"outcome": "cancelled"}}
        return {"outcome": {"outcome": "selected", "optionId": chosen}}

    def cancel(self) -> None:
        """The protocol wants an answer to every open request of a cancelled turn."""
        for scope in self._open:
            scope.cancel()

    async def decide(self, call: ToolCall, report: Reporter) -> bool | None:
        """None if the turn ends first. Some agents ask twice about one call; we ask once."""
        approval = call.approval()
        if call.granted and _action(call.granted) == _action(approval):
            return True
        with anyio.CancelScope() as scope:
            self._open.add(scope)
            try:
                allowed = await report.approve(approval)
            finally:
                self._open.remove(scope)
            call.denied, call.granted = not allowed, approval if allowed else None
            return allowed
        return None


def _action(approval: Approval) -> object:
    what = approval.command or list(approval.paths) or (approval.title, approval.detail)
    return approval.kind, what
