"""The settings that a worker's MiMo starts with, laid over the user's own."""

import json
from collections.abc import Mapping
from pathlib import Path

from cliworker.adapter import CliFailure, Message, Settings, files
from cliworker.adapter.project import project_folders, read_instructions

AGENT = "cliworker"
_CONFIG = "MIMOCODE_CONFIG_CONTENT"
LOOKING = ("read", "glob", "grep", "skill", "skill_search", "task", "external_directory")
"""Harmless, but asked for so that the user's deny rules can apply. Outside the project, an edit or
a command also asks in its own right."""
# Each of these starts an agent or a script, now or later, that goes by other rules.
_DELEGATING = ("actor", "cron", "exec", "session", "workflow", "plan_exit")
_WRITING = ("*", "bash", "edit")
_TALKING = {"question": "allow", "invalid": "allow"}
_PERMISSIONS = {
    "read": dict.fromkeys(_WRITING, "deny") | dict.fromkeys(LOOKING, "ask") | _TALKING,
    "edit": dict.fromkeys(_WRITING, "ask") | dict.fromkeys(_DELEGATING, "deny") | _TALKING,
}
_LOOSENING = ("MIMOCODE_DANGEROUSLY_SKIP_PERMISSIONS", "MIMOCODE_AUTO_APPROVE_DELETE")
_FOLDERS = {"data": ".local/share", "state": ".local/state"}


def folder(variables: Mapping[str, str], kind: str) -> Path:
    """One of MiMo's own."""
    if root := variables.get("MIMOCODE_HOME"):
        return Path(root, kind)
    return files.folder(variables, f"XDG_{kind.upper()}_HOME", _FOLDERS[kind]) / "mimocode"


def environment(settings: Settings) -> dict[str, str]:
    variables = {key: it for key, it in settings.environment.items() if key not in _LOOSENING}
    # Its scheduler would put a lock file into the project, even at `read`.
    variables["MIMOCODE_EXPERIMENTAL_CRON"] = "false"
    variables[_CONFIG] = json.dumps(_config(settings))
    if settings.access != "full":
        # GPT models would get one tool, `exec`, whose commands never pass the gate.
        variables["MIMOCODE_CODEX_MODE"] = "false"
    if not settings.trusted:
        variables["MIMOCODE_DISABLE_PROJECT_CONFIG"] = "1"
        if (settings.directory / ".claude.json").exists():
            variables["MIMOCODE_DISABLE_CLAUDE_CODE_MCP"] = "1"
    return variables


def _config(settings: Settings) -> Message:
    config = _inherited(settings.environment.get(_CONFIG))
    # We take snapshots ourselves; its own leave git running after the turn.
    config |= {"share": "disabled", "autoupdate": False, "snapshot": False}
    if settings.access != "full":
        # An agent's own rules come after every other, the user's and the project's included.
        agent = {"mode": "primary", "permission": _PERMISSIONS[settings.access]}
        config.setdefault("agent", {})[AGENT] = agent
    if settings.access != "full" or not settings.trusted:
        # Both run programs that the project chooses, after a mere edit or read.
        config |= {"formatter": False, "lsp": False}
    if settings.access != "read":
        gate = Path(__file__).with_name("gate.js").as_uri()
        config.setdefault("plugin", []).append([gate, {"asks": settings.access == "edit"}])
    if not settings.trusted:
        config.setdefault("instructions", []).extend(_instructions(settings.directory))
    return config


def _inherited(text: str | None) -> Message:
    try:
        return dict(json.loads(text or "{}"))
    except (ValueError, TypeError) as error:
        raise CliFailure("cli-error", f"{_CONFIG} must be a plain JSON object: {error}.") from None


def _instructions(directory: Path) -> list[str]:
    """MiMo drops them along with the project's configuration."""
    folders = project_folders(directory)
    candidates = (it / name for it in folders for name in ("AGENTS.md", "CLAUDE.md"))
    return [str(file) for file in candidates if read_instructions(file, folders[0])]
