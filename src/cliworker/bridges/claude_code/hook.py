"""Claude Code's hooks. Only they know the live conversation, directory and mode."""

from __future__ import annotations

import os

from cliworker.bridges.claude_code.doorbell import ring
from cliworker.bridges.plugin.hook import instructions
from cliworker.bridges.plugin.notes import Notes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cliworker.bridges.plugin.hook import Add, Event, Handler
    from cliworker.home import Home


def call_notes(home: Home) -> Notes:
    """What the MCP server needs to know of a call, by the call's id."""
    return Notes(home, "claude-calls")


def _session_start(home: Home, event: Event, add: Add) -> None:
    ring(home, event["session_id"])


def _prompt(home: Home, event: Event, add: Add) -> None:
    try:
        with instructions(home, "claude", event) as text:
            add(text)
    finally:
        ring(home, event["session_id"])


def _before_tool(home: Home, event: Event, add: Add) -> None:
    note = {key: event.get(key) for key in ("session_id", "cwd", "permission_mode", "agent_id")}
    note["attended"] = os.environ.get("CLAUDE_CODE_SESSION_ATTENDED")
    call_notes(home).put(event["tool_use_id"], note)
    ring(home, event["session_id"])


HANDLERS: dict[str, Handler] = {
    "SessionStart": _session_start,
    "UserPromptSubmit": _prompt,
    "PreToolUse": _before_tool,
}
