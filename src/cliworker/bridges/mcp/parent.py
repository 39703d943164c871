"""What differs between MCP clients: who is calling, and how they hear of a run's end."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from cliworker.home import Home
from cliworker.model.caller import Caller


@dataclass(frozen=True)
class Origin:
    """Where one tool call came from."""

    caller: Caller
    takes_notices: bool = True
    """False for a subagent, which must not use up the news that its parent waits for."""
    clips_messages: bool = False
    """Its dialog shows only the start of a form's message."""
    doubt: str | None = None
    """Why the harness's mode is unknown and so taken as read-only, and what to do about it."""


class Parent:
    """Any MCP client: one conversation per project, which cannot be woken."""

    def __init__(self, home: Home, base: Caller) -> None:
        self.home = home
        self.base = base

    def origin(self, meta: Mapping[str, Any]) -> Origin:
        """Asked once for each call, with the call's `_meta`."""
        return Origin(self.base)

    def narrowed(self, *, read_only: bool, can_ask: bool, **facts: object) -> Caller:
        """What a harness says of a call cannot undo the server's own flags."""
        read_only, can_ask = self.base.read_only or read_only, self.base.can_ask and can_ask
        return self.base.model_copy(update={**facts, "read_only": read_only, "can_ask": can_ask})
