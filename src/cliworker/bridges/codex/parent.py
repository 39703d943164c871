"""Codex as the MCP client. One server may serve many of its threads."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from cliworker.bridges.codex.program import codex_home
from cliworker.bridges.codex.rollout import Rollouts, Turn
from cliworker.bridges.codex.waker import Waker
from cliworker.bridges.mcp.parent import Origin, Parent
from cliworker.home import Home
from cliworker.model.caller import Caller


class Codex(Parent):
    def __init__(self, home: Home, base: Caller) -> None:
        super().__init__(home, base)
        self._rollouts = Rollouts(codex_home())
        self._waker = Waker(home)

    def origin(self, meta: Mapping[str, Any]) -> Origin:
        """A subagent has a thread of its own, and acts for the session that started it."""
        thread = meta.get("threadId")
        chat = meta.get("sessionId") or thread
        facts = meta.get("x-codex-turn-metadata") or {}
        turn = self._turn(thread)
        planning = turn.planning or (chat != thread and self._turn(chat).planning)
        # `codex exec` declares elicitation too, and ends before anything could wake it.
        interactive = facts.get("turn_trigger") != "exec"
        if chat and interactive:
            self._waker.watch(chat)
        caller = self.narrowed(
            harness="codex",
            chat=chat,
            directory=Path(turn.directory or self.base.directory),
            read_only=planning or facts.get("sandbox_mode") == "read-only",
            can_ask=interactive and turn.shows_forms,
        )
        return Origin(caller, takes_notices=chat == thread)

    def _turn(self, thread: str | None) -> Turn:
        return self._rollouts.latest_turn(thread) if thread else Turn()
