"""A plugin's folder in a harness's own home, where it outlasts an upgrade or a removal by pip."""

import json
import shutil
import sys
from collections.abc import Mapping
from pathlib import Path

from cliworker.atomic import replace_file
from cliworker.bridges.installer import Check
from cliworker.home import Home
from cliworker.model.errors import Refused

Files = Mapping[str, bytes]
"""Contents, by the path inside the folder."""

_RECORD = "cliworker.json"
"""Marks the folder as ours, and says which interpreter and home it was set up for."""


class PluginFolder:
    def __init__(self, path: Path, harness: str, home: Home) -> None:
        self.path = path
        self.harness = harness
        self.home = home

    @property
    def is_ours(self) -> bool:
        return (self.path / _RECORD).exists()

    def write(self, files: Files) -> None:
        """Each file appears whole, since an open harness may run the plugin at any moment."""
        if not self.is_ours and self.path.is_dir() and any(self.path.iterdir()):
            raise Refused(f"{self.path} is not cliworker's. Move it away, and install again.")
        wanted, present = self._with_record(files), read_files(self.path)
        for name, content in wanted.items():
            if present.get(name) != content:
                replace_file(self.path / name, content)
        for name in present.keys() - wanted.keys():
            (self.path / name).unlink()

    def remove(self) -> bool:
        if not self.is_ours:
            return False
        shutil.rmtree(self.path)
        return True

    def check(self, files: Files) -> Check:
        mend = f"Run `cliworker install {self.harness}`."
        if not self.is_ours:
            return Check("not-installed", mend)
        if (python := self._recorded_python()) and not Path(python).exists():
            return Check("broken", f"Its interpreter, {python}, is gone. {mend}")
        wanted, present = self._with_record(files), read_files(self.path)
        if missing := wanted.keys() - present.keys():
            return Check("broken", f"{self.path / min(missing)} is missing. {mend}")
        if present[_RECORD] != wanted[_RECORD]:
            return Check("stale", f"It was set up for another interpreter or home. {mend}")
        return Check("ok") if present == wanted else Check("stale", f"It is out of date. {mend}")

    def _with_record(self, files: Files) -> Files:
        record = {"python": sys.executable, "config": self.home.config, "state": self.home.state}
        return {_RECORD: as_json(record), **files}

    def _recorded_python(self) -> str | None:
        try:
            return str(json.loads((self.path / _RECORD).read_bytes())["python"])
        except (ValueError, KeyError, TypeError):
            return None


def read_files(folder: Path) -> Files:
    names = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {
        name.as_posix(): (folder / name).read_bytes()
        for name in names
        if "__pycache__" not in name.parts
    }


def as_json(document: object) -> bytes:
    return json.dumps(document, indent=2).encode() + b"\n"
