"""Claude Code as the MCP client."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from cliworker.bridges.claude_code.hook import call_notes
from cliworker.bridges.mcp.parent import Origin, Parent
from cliworker.home import Home
from cliworker.model.caller import Caller

_NO_HOOK = (
    "Claude Code tells plan mode only to hooks, and ours did not report this call. To lift that, "
    "repeat the call; if it stays, turn `disableAllHooks` off or run `cliworker install claude`."
)


class ClaudeCode(Parent):
    def __init__(self, home: Home, base: Caller) -> None:
        super().__init__(home, base)
        self._notes = call_notes(home)
        self._notes.recent()  # A call that the person refused leaves its note behind.

    def origin(self, meta: Mapping[str, Any]) -> Origin:
        """Without the hook's note there is only the environment, as it was at the start."""
        note = self._notes.pop(str(meta.get("claudecode/toolUseId"))) or {}
        mode = note.get("permission_mode")
        # A server that was added by hand has no hook, and goes by its flags as in any MCP client.
        is_in_doubt = mode is None and "CLAUDE_PLUGIN_ROOT" in self.base.environment
        caller = self.narrowed(
            harness="claude",
            chat=note.get("session_id") or self.base.environment.get("CLAUDE_CODE_SESSION_ID"),
            directory=Path(note.get("cwd") or self.base.directory),
            read_only=mode == "plan" or is_in_doubt,
            can_ask=self._is_attended(note),
        )
        return Origin(
            caller,
            takes_notices=not note.get("agent_id"),
            clips_messages=True,
            doubt=_NO_HOOK if is_in_doubt else None,
        )

    def _is_attended(self, note: Mapping[str, Any]) -> bool:
        """`claude -p` declares elicitation too, and then cancels every form."""
        if attended := note.get("attended"):
            return bool(attended == "1")
        return not self.base.environment.get("CLAUDE_CODE_ENTRYPOINT", "").startswith("sdk")
