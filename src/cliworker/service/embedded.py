"""A host inside a harness's own process."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from cliworker.home import Home
from cliworker.host import Host
from cliworker.model.errors import Refused
from cliworker.service.lock import EMBEDDED, try_lock


@asynccontextmanager
async def embed(home: Home) -> AsyncIterator[Host]:
    state = Path(home.state)
    lock = try_lock(state)
    if lock is None:
        raise Refused(f"Another cliworker is using {state}. Stop it, or choose another home.")
    try:
        (state / EMBEDDED).touch(mode=0o600)
        async with Host.open(home) as host:
            yield host
    finally:
        (state / EMBEDDED).unlink(missing_ok=True)
        lock.release()
