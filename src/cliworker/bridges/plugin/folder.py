"""A plugin's folder, which is ours alone: writing it, checking it and removing it."""

import json
import shutil
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from cliworker.bridges.installer import Check
from cliworker.bridges.mcp import inert
from cliworker.bridges.plugin import launcher
from cliworker.bridges.plugin.hook import PATIENCE_SECONDS
from cliworker.home import Home
from cliworker.model.errors import Refused

MANIFEST = {
    "name": "cliworker",
    "version": "1.0.0",  # Of these files' layout. They hold no logic that an upgrade changes.
    "description": "Delegate to coding CLIs, as named background workers.",
}
_RECORD = "cliworker.json"
# Given a script that is gone, Python exits with 2, which a harness takes as "block the prompt".
_RUN_FILE = "import sys;exec(open(sys.argv[1],'rb').read())"


class PluginFolder:
    def __init__(self, path: Path, harness: str, home: Home) -> None:
        self.path = path
        self._harness = harness
        self._home = home

    def command(self, role: str) -> list[str]:
        arguments = [role, self._harness, self._home.config, self._home.state]
        return [sys.executable, "-P", "-c", _RUN_FILE, str(self.path / "launcher.py"), *arguments]

    def record(self) -> dict[str, Any] | None:
        """What `install` noted. None if the folder is missing, or is someone else's."""
        try:
            return dict(json.loads((self.path / _RECORD).read_bytes()))
        except FileNotFoundError:
            return None
        except (ValueError, TypeError):
            return {}

    def write(self, documents: Mapping[str, object]) -> None:
        """Each file appears whole, since an open harness may run the plugin at any moment."""
        if self.record() is None and self.path.is_dir() and any(self.path.iterdir()):
            raise Refused(f"{self.path} is not cliworker's. Move it away, and install again.")
        for path, content in self._changes(documents).items():
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as draft:
                draft.write(content)
            Path(draft.name).replace(path)

    def remove(self) -> bool:
        if self.record() is None:
            return False
        shutil.rmtree(self.path)
        return True

    def check(self, documents: Mapping[str, object]) -> Check:
        record, mend = self.record(), f"Run `cliworker install {self._harness}`."
        if record is None:
            return Check("not-installed", mend)
        if (python := record.get("python")) and not Path(python).exists():
            return Check("broken", f"Its interpreter, {python}, is gone. {mend}")
        changes = self._changes(documents)
        if missing := next((path for path in changes if not path.exists()), None):
            return Check("broken", f"{missing} is missing. {mend}")
        if self.path / _RECORD in changes:
            return Check("stale", f"It was set up for another interpreter or home. {mend}")
        return Check("stale", f"It is out of date. {mend}") if changes else Check("ok")

    def _changes(self, documents: Mapping[str, object]) -> dict[Path, bytes]:
        record = {"python": sys.executable, "config": self._home.config, "state": self._home.state}
        files = {
            _RECORD: _encode(record),
            "launcher.py": Path(launcher.__file__).read_bytes(),
            "inert.py": Path(inert.__file__).read_bytes(),
            **{name: _encode(document) for name, document in documents.items()},
        }
        wanted = {self.path / name: content for name, content in files.items()}
        return {
            path: content
            for path, content in wanted.items()
            if not (path.exists() and path.read_bytes() == content)
        }


def hooks(run: Mapping[str, object], events: Mapping[str, str | None]) -> dict[str, object]:
    """A hooks.json. `events` gives each event's matcher."""
    # The hook's own limit comes first, because it puts no error on the screen.
    hook = {"type": "command", **run, "timeout": PATIENCE_SECONDS * 3}

    def group(matcher: str | None) -> dict[str, object]:
        return {**({"matcher": matcher} if matcher else {}), "hooks": [hook]}

    return {"hooks": {event: [group(matcher)] for event, matcher in events.items()}}


def _encode(document: object) -> bytes:
    return json.dumps(document, indent=2).encode() + b"\n"
