"""Claude Code loads a plugin from its `skills` folder, so none of the person's files is edited."""

import json
import os
import shlex
from pathlib import Path

from cliworker.bridges.folder import Files, PluginFolder
from cliworker.bridges.installer import Check
from cliworker.bridges.plugin.contents import MANIFEST, command, hooks, with_launcher
from cliworker.harnesses import HARNESSES
from cliworker.home import Home

_PLUGIN = "cliworker@skills-dir"
_ENABLE = f"It is disabled in Claude Code. Run `claude plugin enable {_PLUGIN}`."


def install(home: Home) -> str:
    folder = _folder(home)
    folder.write(_files(folder))
    next_step = _ENABLE if _is_disabled() else 'Restart Claude Code, and say "Ask Codex to ...".'
    return f"The plugin is in {folder.path}. {next_step}"


def uninstall(home: Home) -> bool:
    return _folder(home).remove()


def check(home: Home) -> Check:
    folder = _folder(home)
    found = folder.check(_files(folder))
    return Check("broken", _ENABLE) if found.state == "ok" and _is_disabled() else found


def _claude_home() -> Path:
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude").expanduser().absolute()


def _folder(home: Home) -> PluginFolder:
    return PluginFolder(_claude_home() / "skills" / "cliworker", "claude", home)


def _files(folder: PluginFolder) -> Files:
    def run(role: str) -> dict[str, object]:
        program, *arguments = command(folder, role)
        return {"command": program, "args": arguments}

    our_tools = f"{HARNESSES['claude'].tool_prefix}.*"
    events = {"SessionStart": None, "UserPromptSubmit": None, "PreToolUse": our_tools}
    monitor = {"name": "workers", "description": "cliworker's workers"}
    documents = {
        ".claude-plugin/plugin.json": MANIFEST,
        # Without `alwaysLoad`, the model is shown the tools' names only.
        ".mcp.json": {"mcpServers": {"cliworker": {**run("mcp"), "alwaysLoad": True}}},
        "hooks/hooks.json": hooks(run("hook"), events),
        "monitors/monitors.json": [{**monitor, "command": shlex.join(command(folder, "monitor"))}],
    }
    return with_launcher(documents)


def _is_disabled() -> bool:
    try:
        settings = json.loads((_claude_home() / "settings.json").read_bytes())
        return settings["enabledPlugins"][_PLUGIN] is False
    except (OSError, ValueError, KeyError, TypeError):
        return False
