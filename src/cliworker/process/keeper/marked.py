"""Finding a worker's processes by their environment. This needs psutil."""

import os
import sys
from contextlib import suppress

import psutil

from . import MARKER


def own_processes() -> list[psutil.Process]:
    """Every process of this user, but for the present one."""
    user = _owner(psutil.Process())
    found = []
    for pid in set(psutil.pids()) - {os.getpid()}:
        with suppress(psutil.Error):
            if _owner(process := psutil.Process(pid)) == user:
                found.append(process)
    return found


def carries_marker(pid: int, marker: str) -> bool:
    with suppress(psutil.Error, OSError):
        return psutil.Process(pid).environ().get(MARKER) == marker
    return False


def _owner(process: psutil.Process) -> int | str:
    if sys.platform == "win32":
        return process.username()
    return process.uids().real
