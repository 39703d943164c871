"""Codex installs plugins from a marketplace, so ours is a folder that is both."""

import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import anyio

from cliworker.bridges.codex import program
from cliworker.bridges.codex.hook import HANDLERS
from cliworker.bridges.codex.settings import MARKETPLACE, PLUGIN, Settings
from cliworker.bridges.codex.trust import trust_hooks
from cliworker.bridges.codex.variables import forwarded
from cliworker.bridges.folder import Files, PluginFolder
from cliworker.bridges.installer import Check
from cliworker.bridges.plugin.contents import MANIFEST, command, hooks, with_launcher
from cliworker.config.file import ConfigFile
from cliworker.home import Home
from cliworker.model.errors import Refused
from cliworker.process.find import ProgramMissing, find_program

_SERVER = {
    "default_tools_approval_mode": "approve",  # Else `codex exec` refuses every call.
    "startup_timeout_sec": 60,
    "tool_timeout_sec": 25 * 60 * 60,  # Longer than any wait.
}
_REINSTALL = "Run `cliworker install codex`."
_TRUST = "Its prompt hook is not trusted, so nothing routes. Trust it under /hooks in Codex."


def install(home: Home) -> str:
    codex, folder, settings = _find_codex(home), _folder(home), Settings()
    if problem := _features_problem(settings):
        raise Refused(problem)
    folder.write(_files(folder, home, settings))
    program.run(codex, "plugin", "marketplace", "add", str(folder.path))
    program.run(codex, "plugin", "add", PLUGIN)
    trusted = anyio.run(trust_hooks, codex, PLUGIN)
    grace = Settings().extend_grace()
    sentences = [
        f"The plugin is in {folder.path}.",
        "Its prompt hook is marked as trusted." if trusted else _TRUST,
        grace and f"Codex's config now has {grace}, so that its first request has the tools.",
        'Restart Codex, and say "Ask Claude to ...".',
    ]
    return " ".join(filter(None, sentences))


def uninstall(home: Home) -> bool:
    had_entries = Settings().remove_ours()
    shutil.rmtree(_cache(), ignore_errors=True)
    return _folder(home).remove() or had_entries


def check(home: Home) -> Check:
    folder = _folder(home)
    if not folder.is_ours:
        if _cache().is_dir():
            return Check("broken", f"{folder.path} is missing. {_REINSTALL}")
        return Check("not-installed", _REINSTALL)
    settings = Settings()
    found = folder.check(_files(folder, home, settings))
    problem = _problem(settings) if found.state == "ok" else None
    return Check("broken", problem) if problem else found


def _problem(settings: Settings) -> str | None:
    if not (settings.is_enabled() and _cache().is_dir()):
        return f"Codex does not have it enabled. {_REINSTALL}"
    return _features_problem(settings) or (None if settings.trusts_hook() else _TRUST)


def _features_problem(settings: Settings) -> str | None:
    if not (off := settings.switched_off()):
        return None
    return f"Codex has {off[0]} turned off. Run `codex features enable {off[0]}` first."


def _folder(home: Home) -> PluginFolder:
    return PluginFolder(program.codex_home() / "cliworker", "codex", home)


def _cache() -> Path:
    return program.codex_home() / "plugins" / "cache" / MARKETPLACE


def _find_codex(home: Home) -> list[str]:
    table = ConfigFile(Path(home.config)).current().cli.get("codex", {})
    try:
        return find_program(
            configured=table.get("command"), names=["codex"], folders=[], env=os.environ
        )
    except ProgramMissing as error:
        advice = "Install Codex, or set cli.codex.command in the config."
        raise Refused(f"{str(error).rstrip('.')}. {advice}") from None


def _files(folder: PluginFolder, home: Home, settings: Settings) -> Files:
    python, *arguments = command(folder, "mcp")
    variables = forwarded(home, settings.provider_variables(), _forwarded_before(folder))
    server = {"command": python, "args": arguments, "env_vars": variables, **_SERVER}
    quote = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    offer = {"name": MANIFEST["name"], "source": "./plugin"}
    documents = {
        ".agents/plugins/marketplace.json": {"name": MARKETPLACE, "plugins": [offer]},
        "plugin/.codex-plugin/plugin.json": MANIFEST,
        "plugin/.mcp.json": {"mcpServers": {"cliworker": server}},
        "plugin/hooks/hooks.json": hooks(
            {"command": quote(command(folder, "hook"))}, dict.fromkeys(HANDLERS)
        ),
    }
    return with_launcher(documents)


def _forwarded_before(folder: PluginFolder) -> list[str]:
    try:
        servers = json.loads((folder.path / "plugin" / ".mcp.json").read_bytes())
        return list(servers["mcpServers"]["cliworker"]["env_vars"])
    except (OSError, ValueError, KeyError, TypeError):
        return []
