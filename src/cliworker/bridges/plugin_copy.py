"""A plugin's files in a harness's own home, where they outlast an upgrade or a removal by pip."""

import os
import shutil
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cliworker.home import Home
from cliworker.model.errors import Refused

_MARKER = ".written-by-cliworker"


@dataclass(frozen=True)
class PluginCopy:
    folder: Path

    @property
    def exists(self) -> bool:
        return (self.folder / _MARKER).exists()

    def holds(self, files: Mapping[str, bytes]) -> bool:
        return self.exists and read_files(self.folder) == {**files, _MARKER: b""}

    def write(self, files: Mapping[str, bytes]) -> None:
        if self.folder.exists() and not self.exists:
            raise Refused(f"{self.folder} is not cliworker's. Move it away, and try again.")
        if self.holds(files):
            return
        self.remove()
        for name, content in {_MARKER: b"", **files}.items():
            save(self.folder / name, content)

    def remove(self) -> bool:
        if found := self.exists:
            shutil.rmtree(self.folder)
        return found


def read_files(folder: Path) -> dict[str, bytes]:
    names = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {
        name.as_posix(): (folder / name).read_bytes()
        for name in names
        if "__pycache__" not in name.parts
    }


def pane_script() -> bytes:
    return Path(__file__).with_name("pane.js").read_bytes()


def service_record(home: Home) -> dict[str, Any]:
    """What a client in another environment needs, to find the service or start it."""
    client = home.client()
    return {"state": client.state, "start": client.start, "version": client.version}


def save(file: Path, content: bytes) -> None:
    """All or nothing. A symlink stays a symlink, and the file keeps its permissions."""
    target = file.resolve()
    if target.exists() and target.read_bytes() == content:
        return
    target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    descriptor, draft = tempfile.mkstemp(dir=target.parent)
    with open(descriptor, "wb") as opened:
        opened.write(content)
    if target.exists():
        shutil.copymode(target, draft)
    os.replace(draft, target)
