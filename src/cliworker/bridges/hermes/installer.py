"""A copy of the plugin in Hermes's home, and its name among the enabled ones in `config.yaml`."""

import os
import sys
from pathlib import Path

from cliworker.bridges.folder import Files, PluginFolder, as_json, read_files
from cliworker.bridges.hermes.plugin.service import RECORD
from cliworker.bridges.installer import Check
from cliworker.bridges.standalone import pane_script, service_record
from cliworker.bridges.yaml_list import YamlList
from cliworker.home import Home
from cliworker.service import client

NAME = "cliworker"


def install(home: Home) -> str:
    enabled = _plugins("enabled")
    edited = enabled.put(_plugins("disabled").remove(enabled.read()), NAME)
    _folder(home).write(_files(home))
    enabled.write(edited)
    return f"Added cliworker to {_folder(home).path.parent}, and enabled it. Restart Hermes."


def uninstall(home: Home) -> bool:
    enabled = _plugins("enabled")
    before = enabled.read()
    after = _plugins("disabled").remove(enabled.remove(before))
    enabled.write(after)
    return _folder(home).remove() or after != before


def check(home: Home) -> Check:
    if not _folder(home).is_ours:
        return Check("not-installed")
    config = _plugins("enabled").read()
    if _plugins("disabled").find(config) or not _plugins("enabled").find(config):
        return Check("broken", "Hermes has it switched off. Run `cliworker install hermes`.")
    return _folder(home).check(_files(home))


def _hermes_home() -> Path:
    """Where Hermes itself would look, given no `--profile`."""
    home = Path(os.environ.get("HERMES_HOME", "").strip() or _default_home()).absolute()
    active = home / "active_profile"
    profile = active.read_text("utf-8").strip() if active.exists() else ""
    return home if profile in ("", "default") else home / "profiles" / profile


def _default_home() -> Path:
    if sys.platform == "win32":
        return Path(os.environ.get("LOCALAPPDATA") or Path.home() / "AppData/Local", "hermes")
    return Path.home() / ".hermes"


def _plugins(which: str) -> YamlList:
    return YamlList(_hermes_home() / "config.yaml", ("plugins", which), lambda name: name == NAME)


def _folder(home: Home) -> PluginFolder:
    return PluginFolder(_hermes_home() / "plugins" / NAME, "hermes", home)


def _files(home: Home) -> Files:
    return {
        **read_files(Path(__file__).with_name("plugin")),
        "client.py": Path(client.__file__).read_bytes(),
        "dashboard/pane.js": pane_script(),
        RECORD: as_json(service_record(home)),
    }
