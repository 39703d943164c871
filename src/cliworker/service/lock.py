"""The lock beside the database, which keeps a home's host single."""

import os
import sys
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from cliworker.model.errors import WORKERS_DO_NOT_DELEGATE, Refused

EMBEDDED = "embedded"
"""While this file exists, the lock's holder is a harness's own process, which serves no socket."""


def try_lock(state: Path) -> BaseFileLock | None:
    _refuse_inside_worker()
    state.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    state.mkdir(mode=0o700, exist_ok=True)
    os.chmod(state, 0o700)
    lock = FileLock(state / "service.lock", mode=0o600, thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        return None
    (state / EMBEDDED).unlink(missing_ok=True)
    return lock


def _refuse_inside_worker() -> None:
    """A worker that has cleared its environment finds no service, and would start its own."""
    if sys.platform == "linux":
        from cliworker.process.brand import is_branded

        if is_branded():
            raise Refused(WORKERS_DO_NOT_DELEGATE)
