"""What each harness leaves in the environment of the programs that it starts."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping


class Harness:
    def __init__(
        self,
        *,
        signs: list[str],
        chat: str,
        markers: list[str],
        keys: list[str],
        tool_prefix: str = "",
    ) -> None:
        self.signs = signs
        """Any of these says that a command is this harness's child."""
        self.chat = chat
        """The variable that holds the conversation's id."""
        self.markers = [*signs, *markers]
        """Patterns for the variables that would mislead a worker."""
        self.keys = keys
        """Its own model key."""
        self.tool_prefix = tool_prefix
        """What it puts before the names of our tools."""


HARNESSES = {
    "claude": Harness(
        signs=["CLAUDECODE", "CLAUDE_CODE_SESSION_ID"],
        chat="CLAUDE_CODE_SESSION_ID",
        markers=[
            "CLAUDE_CODE_ENTRYPOINT",
            "CLAUDE_CODE_EXECPATH",
            "CLAUDE_CODE_CHILD_*",
            "CLAUDE_CODE_LAUNCHED_BY_*",
            "CLAUDE_CODE_MESSAGING_*",
            "CLAUDE_CODE_PERSONS_*",
            "CLAUDE_CODE_SESSION_ATTENDED",
            "CLAUDE_CODE_SSE_PORT",
            "CLAUDE_CODE_STARTER_*",
            "CLAUDE_EFFORT",
            "CLAUDE_PID",
            "CLAUDE_PLUGIN_*",
            "CLAUDE_PROJECT_DIR",
            "AI_AGENT",
        ],
        keys=["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN"],
        tool_prefix="mcp__plugin_cliworker_cliworker__",
    ),
    "codex": Harness(
        signs=["CODEX_THREAD_ID", "CODEX_SESSION_ID"],
        chat="CODEX_SESSION_ID",  # A subagent has a thread of its own, in its parent's session.
        markers=[
            "CODEX_SANDBOX*",
            "CODEX_CI",
            "CODEX_PERMISSION_PROFILE",
            "CODEX_TOOL_CALL_ID",
            "CODEX_VERSION",
        ],
        keys=["OPENAI_API_KEY", "CODEX_API_KEY"],
        tool_prefix="mcp__cliworker__",
    ),
    "dsh": Harness(
        signs=["DSH_SESSION_ID"],
        chat="DSH_SESSION_ID",
        markers=["DSH_SHELL", "DSH_PROFILE", "DSH_PROFILE_DIR", "DSH_WEB_*", "DSH_PERMISSION_MODE"],
        keys=["DEEPSEEK_API_KEY"],
    ),
    "hermes": Harness(
        signs=["HERMES_SESSION_ID"],
        chat="HERMES_SESSION_ID",
        markers=[
            *("HERMES_SESSION_*", "HERMES_UI_SESSION_ID", "HERMES_TUI*", "HERMES_KANBAN_*"),
            *("HERMES_INTERACTIVE", "HERMES_GATEWAY_SESSION", "HERMES_EXEC_ASK", "HERMES_QUIET"),
            *("HERMES_YOLO_MODE", "HERMES_ACCEPT_HOOKS", "HERMES_DASHBOARD_*", "TERMINAL_CWD"),
        ],
        # It takes any provider's key. The bridge also leaves out those in Hermes's own `.env`.
        keys=[
            *("OPENROUTER_API_KEY", "XAI_API_KEY", "OPENAI_API_KEY", "ANTHROPIC_API_KEY"),
            *("ANTHROPIC_TOKEN", "GOOGLE_API_KEY", "GEMINI_API_KEY", "DEEPSEEK_API_KEY"),
        ],
    ),
}


def enclosing_harness(environment: Mapping[str, str]) -> str | None:
    for name, harness in HARNESSES.items():
        if any(environment.get(sign) for sign in harness.signs):
            return name
    return None
