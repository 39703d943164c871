"""Rules in Gemini CLI's highest tier, which outrank whatever the person has allowed for good."""

import json
import sys
from pathlib import Path

from cliworker.adapter import CliFailure, Settings
from cliworker.adapter.acp import files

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
# Leaving plan mode can switch to a mode that approves edits.
_UNUSABLE = ["enter_plan_mode"]


def arguments(settings: Settings) -> list[str]:
    if settings.access == "full":
        return []
    if any(Path(_ADMINISTRATORS).glob("*.toml")):
        cause = f"With policies in {_ADMINISTRATORS}, Gemini CLI ignores ours"
        raise CliFailure("cli-error", f"{cause}, so it cannot hold {settings.access} access.")
    # Denying would hide the tools, and then it does not report an attempt to use one.
    rules = _rule(_CHANGING, "ask_user") + _rule(_UNUSABLE, "deny")
    file = str(files.save(settings, "policy.toml", rules))
    if "," in file:
        raise CliFailure("cli-error", f"Gemini CLI cannot load {file}: its path has a comma.")
    return ["--admin-policy", file]


def _rule(tools: list[str], decision: str) -> str:
    return f'[[rule]]\ntoolName = {json.dumps(tools)}\ndecision = "{decision}"\npriority = 999\n'
