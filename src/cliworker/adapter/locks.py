"""The lock folders of OpenCode and its forks.

They install a package in the background as they start, under a lock that a signal does not
release. The next process to load a plugin would wait a minute for it to go stale.
"""

import shutil
import socket
from pathlib import Path

from cliworker.adapter import files
from cliworker.adapter.launch import Launch


def leave_none_behind(launch: Launch, state: Path) -> None:
    """Call it before starting the CLI, whose state folder this is."""
    _release_abandoned(state)  # Those of a service that was killed.
    launch.on_close(lambda: _release_abandoned(state))


def _release_abandoned(state: Path) -> None:
    for owner in list(state.glob("locks/*.lock/meta.json")):
        if _has_ended(owner):
            shutil.rmtree(owner.parent, ignore_errors=True)


def _has_ended(owner: Path) -> bool:
    import psutil

    match files.peek(owner):
        case {"pid": int(pid), "hostname": host} if host == socket.gethostname():
            return not psutil.pid_exists(pid)
    return False
