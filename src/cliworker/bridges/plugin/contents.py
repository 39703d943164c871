"""What is in a plugin's folder: the launcher, and the documents that have the harness run it."""

import sys
from collections.abc import Mapping
from pathlib import Path

from cliworker.bridges.folder import Files, PluginFolder, as_json
from cliworker.bridges.mcp import inert
from cliworker.bridges.plugin import launcher
from cliworker.bridges.plugin.hook import PATIENCE_SECONDS

MANIFEST = {
    "name": "cliworker",
    "version": "1.0.0",  # Of these files' layout. They hold no logic that an upgrade changes.
    "description": "Delegate to coding CLIs, as named background workers.",
}
# Given a script that is gone, Python exits with 2, which a harness takes as "block the prompt".
_RUN_FILE = "import sys;exec(open(sys.argv[1],'rb').read())"


def command(folder: PluginFolder, role: str) -> list[str]:
    arguments = [role, folder.harness, folder.home.config, folder.home.state]
    return [sys.executable, "-P", "-c", _RUN_FILE, str(folder.path / "launcher.py"), *arguments]


def with_launcher(documents: Mapping[str, object]) -> Files:
    return {
        "launcher.py": Path(launcher.__file__).read_bytes(),
        "inert.py": Path(inert.__file__).read_bytes(),
        **{name: as_json(document) for name, document in documents.items()},
    }


def hooks(run: Mapping[str, object], events: Mapping[str, str | None]) -> dict[str, object]:
    """A hooks.json. `events` gives each event's matcher."""
    # The hook's own limit comes first, because it puts no error on the screen.
    hook = {"type": "command", **run, "timeout": PATIENCE_SECONDS * 3}

    def group(matcher: str | None) -> dict[str, object]:
        return {**({"matcher": matcher} if matcher else {}), "hooks": [hook]}

    return {"hooks": {event: [group(matcher)] for event, matcher in events.items()}}
