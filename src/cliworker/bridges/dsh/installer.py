"""A copy of the plugin in dsh's home, and a row in its `cordis.patch.yml` that loads it."""

import os
from pathlib import Path
from typing import Any

from cliworker.bridges.folder import Files, PluginFolder, read_files
from cliworker.bridges.installer import Check
from cliworker.bridges.standalone import pane_script, service_record
from cliworker.bridges.yaml_list import YamlList
from cliworker.home import Home


def install(home: Home) -> str:
    patches = _patches()
    edited = patches.put(patches.read(), _row(home))
    _folder(home).write(_files())
    patches.write(edited)
    return f"Added cliworker to {patches.file}. Restart dsh."


def uninstall(home: Home) -> bool:
    patches = _patches()
    before = patches.read()
    after = patches.remove(before)
    if after != before and after.strip() == "[]" and not patches.file.is_symlink():
        patches.file.unlink()
    else:
        patches.write(after)
    return _folder(home).remove() or after != before


def check(home: Home) -> Check:
    patches = _patches()
    row = patches.find(patches.read())
    if row is None:
        return Check("not-installed")
    folder = _folder(home)
    if not folder.is_ours:
        return Check("broken", f"{folder.path} is gone. Run `cliworker install dsh`.")
    found = folder.check(_files())
    return Check("stale") if found.state == "ok" and row != _row(home) else found


def _dsh_home() -> Path:
    return Path(os.environ.get("DSH_HOME", "").strip() or "~/.dsh").expanduser().absolute()


def _patches() -> YamlList:
    return YamlList(_dsh_home() / "cordis.patch.yml", keys=(), is_ours=_is_ours)


def _is_ours(row: Any) -> bool:
    match row:
        case {"insert": [{"id": "cliworker"}]}:
            return True
    return False


def _row(home: Home) -> dict[str, Any]:
    entry = str(_folder(home).path / "index.js")
    return {"insert": [{"id": "cliworker", "name": entry, "config": service_record(home)}]}


def _folder(home: Home) -> PluginFolder:
    return PluginFolder(_dsh_home() / "cliworker-bridge", "dsh", home)


def _files() -> Files:
    return {**read_files(Path(__file__).with_name("plugin")), "pane.js": pane_script()}
