"""The configuration that OpenCode gets on top of the person's own."""

import json

from cliworker.adapter import CliFailure, Message, Settings

AGENT = "cliworker"

# The last rule that matches wins. The `plan` agent would not do: its shell can write.
_LOOKING = {
    "read": {"*": "allow", "*.env": "ask", "*.env.*": "ask", "*.env.example": "allow"},
    **dict.fromkeys(("glob", "grep", "list", "skill", "todowrite"), "allow"),
    "external_directory": "ask",
}
_PERMISSIONS: dict[str, Message] = {
    "read": {"*": "deny", **_LOOKING},
    "edit": {"*": "ask", **_LOOKING},
    "full": {},
}
# A subagent's requests, and these tools' questions, never reach an ACP client: the turn would hang.
_UNANSWERABLE = dict.fromkeys(("task", "question", "plan_enter", "plan_exit"), "deny")


def environment(settings: Settings) -> dict[str, str]:
    config = _inherited(settings)
    permission = _PERMISSIONS[settings.access] | _UNANSWERABLE
    agent = {"mode": "primary", "description": "A cliworker worker", "permission": permission}
    config["agent"] = config.get("agent", {}) | {AGENT: agent}
    if not settings.trusted:
        config |= {"formatter": False, "lsp": False}  # Both run the project's own programs.
    return {**settings.environment, "OPENCODE_CONFIG_CONTENT": json.dumps(config)}


def _inherited(settings: Settings) -> Message:
    try:
        return {**json.loads(settings.environment.get("OPENCODE_CONFIG_CONTENT") or "{}")}
    except (TypeError, ValueError) as error:
        message = f"OPENCODE_CONFIG_CONTENT must be a plain JSON object: {error}."
        raise CliFailure("cli-error", message) from error
