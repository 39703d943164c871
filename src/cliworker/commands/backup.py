"""`backup`."""

from __future__ import annotations

import os
import time
from contextlib import contextmanager
from pathlib import Path

from cliworker.commands import gateway
from cliworker.commands.output import add_json, tell
from cliworker.commands.service import stop_service
from cliworker.home import Home
from cliworker.model.errors import Refused
from cliworker.service.client import WORKER_MARKER
from cliworker.text import first_few

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace
    from collections.abc import Iterator

    from cliworker.core.backup.contents import Manifest


def backup(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("file", nargs="?", metavar="FILE", help="default: cliworker-DATE-TIME.zip")
    add("--restore", action="store_true", help="restore FILE; the present state is kept aside")
    add_json(parser)
    parser.set_defaults(handler=_backup)


def _backup(arguments: Namespace) -> None:
    if gateway.caller().get("actor") == "model" or os.environ.get(WORKER_MARKER):
        raise Refused("Only a person can do this, in a terminal. Ask them to.")
    if arguments.restore and not arguments.file:
        raise Refused("Name the backup to restore.")
    if arguments.restore:
        _restore(arguments, Home.find())
    else:
        _create(arguments, Home.find())


def _create(arguments: Namespace, home: Home) -> None:
    from cliworker.core.backup.create import create

    file = Path(arguments.file or time.strftime("cliworker-%Y%m%d-%H%M%S.zip")).absolute()
    manifest = create(Path(home.state), Path(home.config), file)
    answer = {"file": str(file), **manifest.model_dump(mode="json")}
    tell(arguments, answer, "\n".join([f"Saved {file}.", *_contents(manifest)]))


def _restore(arguments: Namespace, home: Home) -> None:
    from cliworker.core.backup.restore import restore

    state, config = Path(home.state), Path(home.config)
    done = restore(Path(arguments.file), state, config, os.environ, lambda: _alone(state))
    lines = [f"Restored {arguments.file}.", *_contents(done.backup)]
    if done.previous:
        lines.append(f"What was here before is in {done.previous}.")
    if done.config != config:
        lines.append(f"Your config stays in force. The backup's is {done.config}.")
    elif any(key.endswith(".env") for key in done.backup.left_out):
        lines.append("A CLI that had `env` is disabled, until you set that again and enable it.")
    tell(arguments, done.model_dump(mode="json"), "\n".join(lines))


@contextmanager
def _alone(state: Path) -> Iterator[None]:
    from cliworker.service.lock import try_lock

    stop_service(force=False)
    if (lock := try_lock(state)) is None:
        raise Refused("A harness or the panel is using cliworker. Close it, and try again.")
    try:
        yield
    finally:
        lock.release()


def _contents(manifest: Manifest) -> Iterator[str]:
    yield f"  Workers, with their history: {manifest.workers}. Roles and the config."
    for label, names in (("Lanes' folders", manifest.lanes), ("Private copies", manifest.copies)):
        yield f"  {label}: {', '.join(first_few(names, 20)) or 'none'}."
    missing = ["logins", "the CLIs' own sessions", "snapshots for undo", *manifest.left_out]
    yield f"  Not in it: {', '.join(missing)}."
