"""A copy of the plugin in dsh's home, and a row in its `cordis.patch.yml` that loads it."""

import os
from pathlib import Path
from typing import Any

from cliworker.bridges.installer import Check
from cliworker.bridges.plugin_copy import PluginCopy, pane_script, read_files, save, service_record
from cliworker.bridges.yaml_list import YamlList
from cliworker.home import Home


def install(home: Home) -> str:
    patches = _patches()
    edited = patches.put(patches.read(), _row(home))
    _copy().write(_files())
    save(patches.file, edited.encode())
    return f"Added cliworker to {patches.file}. Restart dsh."


def uninstall(home: Home) -> bool:
    patches = _patches()
    before = patches.read()
    after = patches.remove(before)
    if after != before:
        if after.strip() == "[]" and not patches.file.is_symlink():
            patches.file.unlink()
        else:
            save(patches.file, after.encode())
    return _copy().remove() or after != before


def check(home: Home) -> Check:
    patches = _patches()
    row = patches.find(patches.read())
    if row is None:
        return Check("not-installed")
    if not _copy().exists:
        return Check("broken", f"{_copy().folder} is gone. Run `cliworker install dsh`.")
    return Check("ok" if row == _row(home) and _copy().holds(_files()) else "stale")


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
    entry = str(_copy().folder / "index.js")
    return {"insert": [{"id": "cliworker", "name": entry, "config": service_record(home)}]}


def _copy() -> PluginCopy:
    return PluginCopy(_dsh_home() / "cliworker-bridge")


def _files() -> dict[str, bytes]:
    return {**read_files(Path(__file__).with_name("plugin")), "pane.js": pane_script()}
