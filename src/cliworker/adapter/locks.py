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
    """Release the locks in this state folder whose processes end as the launch closes.

    An owner that we never saw may be alive in a container, with process ids of its own.
    """
    import psutil

    seen: set[int] = set()
    launch.before_close(lambda: seen.update(psutil.pids()))
    launch.on_close(lambda: _release(state, seen.difference(psutil.pids())))


def _release(state: Path, ended: set[int]) -> None:
    for owner in list(state.glob("locks/*.lock/meta.json")):
        match files.peek(owner):
            case {"pid": int(pid), "hostname": host} if host == socket.gethostname():
                if pid in ended:
                    shutil.rmtree(owner.parent, ignore_errors=True)
