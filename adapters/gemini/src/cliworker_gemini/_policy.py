"""Rules in Gemini CLI's highest tier, which outrank whatever the person has allowed for good."""

import json
import sys
from pathlib import Path

from cliworker.adapter import CliFailure, Settings, files

_ADMINISTRATORS = {
    "darwin": "/Library/Application Support/GeminiCli/policies",
    "win32": "C:/ProgramData/gemini-cli/policies",
}.get(sys.platform, "/etc/gemini-cli/policies")
_CHANGING = [
    "write_file",
    "replace",
    "run_shell_command",
    "save_memory",
    "mcp_*",
    "discovered_tool_*",
]
# A subagent's requests never reach an ACP client, and leaving plan mode can approve all edits.
_UNUSABLE = ["invoke_agent", "enter_plan_mode"]


def arguments(settings: Settings) -> list[str]:
    rules = _rule(_UNUSABLE, "deny")
    if settings.access != "full":
        # At `read` too: denying would hide the tools, and it reports no attempt to use those.
        rules += _rule(_CHANGING, "ask_user")
    file = files.save(settings, "policy.toml", rules)
    if settings.access != "full" and (cause := _why_ignored(file)):
        message = f"Gemini CLI would ignore the rules that hold {settings.access} access: {cause}."
        raise CliFailure("cli-error", message)
    return ["--admin-policy", str(file)]


def _why_ignored(file: Path) -> str | None:
    if any(Path(_ADMINISTRATORS).glob("*.toml")):
        return f"an administrator has policies in {_ADMINISTRATORS}"
    return f"{file} has a comma in it" if "," in str(file) else None


def _rule(tools: list[str], decision: str) -> str:
    return f'[[rule]]\ntoolName = {json.dumps(tools)}\ndecision = "{decision}"\npriority = 999\n'
