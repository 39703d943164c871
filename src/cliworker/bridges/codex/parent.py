"""Codex as the MCP client. One server may serve many of its threads."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from cliworker.bridges.codex.hook import unlogged_sessions
from cliworker.bridges.codex.program import codex_home
from cliworker.bridges.codex.rollout import Rollouts, Turn
from cliworker.bridges.codex.waker import Waker
from cliworker.bridges.mcp.parent import Origin, Parent
from cliworker.home import Home
from cliworker.model.caller import Caller

_SANDBOX_IS_READ_ONLY = {
    "read-only": True,
    **dict.fromkeys(("workspace-write", "danger-full-access", "external-sandbox"), False),
}
_NO_LOG = (
    "Codex tells plan mode only to its session log, and this turn is in none that can be read. "
    "To lift that, use a thread that is not ephemeral, or run `cliworker install codex` and "
    "restart Codex."
)
_NO_SANDBOX = (
    "This Codex does not name a sandbox mode that cliworker knows. To lift that, upgrade Codex "
    "and cliworker."
)


class Codex(Parent):
    def __init__(self, home: Home, base: Caller) -> None:
        super().__init__(home, base)
        self._rollouts = Rollouts(codex_home())
        self._waker = Waker(home)
        self._unlogged = unlogged_sessions(home)
        self._unlogged.recent()

    def origin(self, meta: Mapping[str, Any]) -> Origin:
        """A subagent has a thread of its own, and acts for the session that started it."""
        thread = meta.get("threadId")
        chat = meta.get("sessionId") or thread
        facts = meta.get("x-codex-turn-metadata") or {}
        turn = self._turn(thread, facts.get("turn_id"))
        # `codex exec` declares elicitation too, and ends before anything could wake it.
        interactive = facts.get("turn_trigger") != "exec"
        if chat and interactive:
            self._waker.watch(chat)
        planning = {turn.planning, turn.planning if chat == thread else self._turn(chat).planning}
        # `codex exec` plans only in a thread that it resumed, and such a thread has a log.
        if chat and not interactive and self._unlogged.get(chat):
            planning.discard(None)
        read_only, doubt = _mode(planning, _SANDBOX_IS_READ_ONLY.get(facts.get("sandbox_mode", "")))
        caller = self.narrowed(
            harness="codex",
            chat=chat,
            directory=Path(turn.directory or self.base.directory),
            read_only=read_only,
            can_ask=interactive and turn.shows_forms,
        )
        return Origin(caller, takes_notices=chat == thread, doubt=doubt)

    def _turn(self, thread: str | None, id: str | None = None) -> Turn:
        return self._rollouts.latest_turn(thread, id) if thread else Turn()


def _mode(planning: set[bool | None], sandboxed: bool | None) -> tuple[bool, str | None]:
    """Whether to act as read-only, and why if that is only for want of knowing (None)."""
    if True in planning or sandboxed:
        return True, None
    doubt = _NO_LOG if None in planning else _NO_SANDBOX if sandboxed is None else None
    return doubt is not None, doubt
