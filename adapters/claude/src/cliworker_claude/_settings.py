"""Our settings, as Claude Code's arguments."""

import json

from cliworker.adapter import Launch, Message, Settings, files
from cliworker.adapter.strict_schema import strict_schema
from cliworker_claude._instructions import instructions
from cliworker_claude._tools import EDITORS, SHELLS

VARIABLES = {
    # Work in the background would start turns of its own after the run has ended.
    "CLAUDE_CODE_DISABLE_BACKGROUND_TASKS": "1",
}
_OUTLAST_A_TURN = "CronCreate,ScheduleWakeup,Monitor,Workflow,RemoteTrigger"
_CHANGE_THE_TERMS = "EnterPlanMode,ExitPlanMode,EnterWorktree"


def arguments(launch: Launch) -> list[str]:
    settings = launch.settings
    schema = strict_schema(settings.schema)
    options = {
        "model": settings.model,
        "effort": settings.effort,
        "resume": launch.session,
        "json-schema": schema and json.dumps(schema),
        "settings": json.dumps(_overrides(settings)),
        "disallowedTools": f"{_OUTLAST_A_TURN},{_CHANGE_THE_TERMS}",
    }
    return [
        *(f"--{name}={value}" for name, value in options.items() if value),
        *(["--fork-session"] if launch.fork else []),
        *_access(settings),
        *([] if settings.trusted else _without_project_config(settings)),
    ]


def corrections(effective: Message) -> Message:
    """What holds `edit` against the user's own settings. An ask rule outranks an allow rule."""
    permissions = effective.get("permissions") or {}
    allowed = [rule.partition("(") for rule in permissions.get("allow") or ()]
    ask = {"permissions": {"ask": [*EDITORS, *SHELLS]}}
    if (
        permissions.get("additionalDirectories")
        or any(tool in EDITORS and path.startswith(("/", "~", "..")) for tool, _, path in allowed)
        or effective.get("sandbox", {}).get("filesystem", {}).get("disabled")
    ):
        # These open the sandbox too, so that a command inside it is not confined.
        return {**ask, "sandbox": {"enabled": True, "autoAllowBashIfSandboxed": False}}
    return ask if any(tool in SHELLS for tool, _, _ in allowed) else {}


def _access(settings: Settings) -> list[str]:
    if settings.access == "read":
        return ["--permission-mode=manual", "--tools=Read,Grep,Glob", "--strict-mcp-config"]
    # At `full` the runtime allows whatever is asked. `bypassPermissions` refuses to run as root.
    return ["--permission-mode=acceptEdits"]


def _overrides(settings: Settings) -> Message:
    overrides: Message = {"fastMode": True} if settings.speed == "fast" else {}
    if settings.access != "edit":
        return {**overrides, "sandbox": {"enabled": False}}
    # Where the sandbox cannot start, no command counts as sandboxed, so each one is asked about.
    sandbox = {
        "enabled": True,
        "autoAllowBashIfSandboxed": True,
        "filesystem": {"allowWrite": [str(folder) for folder in settings.writable]},
        **({"network": {"allowLocalBinding": True}} if settings.network else {}),
    }
    return {**overrides, "sandbox": sandbox, "permissions": {"ask": list(EDITORS)}}


def _without_project_config(settings: Settings) -> list[str]:
    """Leaving out the project's settings drops its CLAUDE.md too, so that is handed over."""
    sources = ["--setting-sources=user"]
    if not (text := instructions(settings.directory)):
        return sources
    file = files.save(settings, "instructions.md", text)
    return [*sources, f"--append-system-prompt-file={file}"]
