"""Our settings, as Codex's arguments and thread parameters."""

import json
import os
from pathlib import Path

from cliworker.adapter import Message, Settings
from cliworker.adapter.project import project_folders, quote_instructions, read_instructions
from cliworker_codex._account import Home

_PROFILE = "cliworker-read"
_SYSTEM_FOLDER = Path("C:/ProgramData/OpenAI/Codex" if os.name == "nt" else "/etc/codex")


def arguments(settings: Settings) -> list[str]:
    """Our trust replaces Codex's own, for this process only."""
    if not _has_project_config(settings):
        return []
    level = "trusted" if settings.trusted else "untrusted"
    names = (json.dumps(str(it), ensure_ascii=False) for it in project_folders(settings.directory))
    projects = ",".join(f'{name}={{trust_level="{level}"}}' for name in names)
    return ["-c", f"projects={{{projects}}}"]


def environment(settings: Settings) -> dict[str, str]:
    variables = dict(settings.environment)
    if Home(variables).has_login():
        variables.pop("CODEX_API_KEY", None)
    return variables


def thread(settings: Settings, config: Message) -> Message:
    """What starts, resumes or forks a thread. `config` is the user's, as Codex has read it."""
    access = {"read": _read, "edit": _edit, "full": _full}[settings.access](settings, config)
    # A goal would go on starting turns after the run has ended.
    overrides = {"features.goals": False, **access.pop("config", {})}
    if settings.effort:
        overrides["model_reasoning_effort"] = settings.effort
    optional = {
        "model": settings.model,
        "serviceTier": settings.speed,
        "developerInstructions": _instructions(settings, config),
    }
    return {
        "approvalPolicy": "on-request",
        "approvalsReviewer": "user",
        "config": overrides,
        **access,
        **{key: value for key, value in optional.items() if value},
    }


def warning(settings: Settings) -> str | None:
    """At `edit` the remedy that `read` uses would also keep approved commands in the sandbox."""
    if settings.access != "edit" or not _has_rules(settings):
        return None
    return "A command that one of your own Codex rules allows runs outside the sandbox, unasked."


def _read(settings: Settings, config: Message) -> Message:
    # MCP servers, plugins and apps work outside the sandbox.
    overrides: Message = {
        "mcp_servers": {name: {"enabled": False} for name in config.get("mcp_servers") or ()},
        **{f"features.{it}": False for it in ("plugins", "apps", "browser_use", "computer_use")},
    }
    if not _has_rules(settings):
        return {"sandbox": "read-only", "config": overrides}
    # A command that an allow rule matches leaves the sandbox, unless the sandbox hides something.
    filesystem = {":root": "read", str(_private_folder(settings, "hidden")): "deny"}
    profile = {
        "permissions": {_PROFILE: {"filesystem": filesystem}},
        "default_permissions": _PROFILE,
    }
    return {"permissions": _PROFILE, "config": overrides | profile}


def _edit(settings: Settings, config: Message) -> Message:
    # The shared temporary folder holds other people's work, so commands get one of their own.
    temporary = str(_private_folder(settings, "tmp"))
    sandbox = {
        "writable_roots": [temporary, *map(str, settings.writable)],
        "network_access": settings.network,
        "exclude_slash_tmp": True,
        "exclude_tmpdir_env_var": True,
    }
    variables = {
        f"shell_environment_policy.set.{it}": temporary for it in ("TMPDIR", "TEMP", "TMP")
    }
    overrides = {"sandbox_workspace_write": sandbox, **variables}
    return {"sandbox": "workspace-write", "config": overrides}


def _full(settings: Settings, config: Message) -> Message:
    return {"sandbox": "danger-full-access"}


def _instructions(settings: Settings, config: Message) -> str | None:
    """Codex ignores AGENTS.md in a project that is marked as untrusted."""
    if settings.trusted or not _has_project_config(settings):
        return None
    folders = project_folders(settings.directory)
    names = [
        "AGENTS.override.md",
        "AGENTS.md",
        *(config.get("project_doc_fallback_filenames") or ()),
    ]
    found = filter(None, (_first_of(names, folder, folders[0]) for folder in folders))
    parts = (config.get("developer_instructions"), quote_instructions(found))
    return "\n\n".join(filter(None, parts))


def _first_of(names: list[str], folder: Path, root: Path) -> tuple[Path, str] | None:
    files = (folder / name for name in names)
    return next(((it, text) for it in files if (text := read_instructions(it, root))), None)


def _config_folders(settings: Settings) -> list[Path]:
    return [folder / ".codex" for folder in project_folders(settings.directory)]


def _has_project_config(settings: Settings) -> bool:
    return any(folder.is_dir() for folder in _config_folders(settings))


def _has_rules(settings: Settings) -> bool:
    project = _config_folders(settings) if settings.trusted else []
    folders = [_SYSTEM_FOLDER, Home(settings.environment).folder, *project]
    return any(any(folder.glob("rules/*.rules")) for folder in folders)


def _private_folder(settings: Settings, name: str) -> Path:
    settings.scratch.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder = settings.scratch / name
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder
