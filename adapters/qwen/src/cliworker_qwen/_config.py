"""Qwen Code's system settings, which outrank the person's and the project's."""

import json
import sys
from pathlib import Path

from cliworker.adapter import Message, Settings, files

_SETTINGS = "QWEN_CODE_SYSTEM_SETTINGS_PATH"
_ADMINISTRATORS = {
    "darwin": "/Library/Application Support/QwenCode/settings.json",
    "win32": "C:/ProgramData/qwen-code/settings.json",
}.get(sys.platform, "/etc/qwen-code/settings.json")
_CHANGING = ["Edit", "Bash", "monitor", "enter_worktree", "exit_worktree", "mcp__*"]
_BACKGROUND = ("enableAutoSkill", "enableManagedAutoMemory", "enableManagedAutoDream")
_PERMISSIONS: dict[str, Message] = {
    "read": {"deny": [*_CHANGING, "Agent"]},
    "edit": {"ask": _CHANGING},
    "full": {},
}


def environment(settings: Settings) -> dict[str, str]:
    """Our file takes the place of an administrator's, so it includes theirs."""
    theirs = files.read(_administrators_file(settings))
    ours = {
        "$version": 4,
        "security": {"folderTrust": {"enabled": True}},
        "permissions": _PERMISSIONS[settings.access],
        # These agents of its own write files after the turn, and ask nobody.
        "memory": dict.fromkeys(_BACKGROUND, False),
        # A further model call after each turn, for a prompt box that a worker lacks.
        "ui": {"enableFollowupSuggestions": False},
    }
    trust = {str(settings.directory): "TRUST_FOLDER" if settings.trusted else "DO_NOT_TRUST"}
    saved = {_SETTINGS: _merged(theirs, ours), "QWEN_CODE_TRUSTED_FOLDERS_PATH": trust}
    paths = {
        name: str(files.save(settings, f"{name}.json", json.dumps(saved[name]))) for name in saved
    }
    # Without the last, it starts itself a second time.
    return {**settings.environment, **paths, "QWEN_CODE_NO_RELAUNCH": "true"}


def own_log_folder(settings: Settings) -> Path | None:
    """Where the person or their administrator has model calls logged, if they do."""
    personal = files.folder(settings.environment, "QWEN_HOME", ".qwen")
    folders = [personal, settings.directory / ".qwen"] if settings.trusted else [personal]
    model: Message = {}
    for file in (*(it / "settings.json" for it in folders), _administrators_file(settings)):
        model |= files.peek(file, "model")
    if not model.get("enableOpenAILogging"):
        return None
    folder = Path(model.get("openAILoggingDir") or "logs/openai")
    if folder.is_relative_to("~"):
        return files.home(settings.environment) / folder.relative_to("~")
    return settings.directory / folder


def _administrators_file(settings: Settings) -> Path:
    return Path(settings.environment.get(_SETTINGS) or _ADMINISTRATORS)


def _merged(theirs: Message, ours: Message) -> Message:
    merged = theirs | ours
    for key in theirs.keys() & ours.keys():
        match theirs[key], ours[key]:
            case dict(), dict():
                merged[key] = _merged(theirs[key], ours[key])
            case list(), list():
                merged[key] = theirs[key] + ours[key]
    return merged
