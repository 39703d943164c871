"""A host inside a harness's own process."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from cliworker.home import Home
from cliworker.host import Host
from cliworker.model.errors import Refused
from cliworker.service.lock import EMBEDDED, try_lock


@asynccontextmanager
async def embed(folder: str) -> AsyncIterator[Host]:
    if not folder:  # It would mean the current directory, and so a project's own config.toml.
        raise Refused("The home is empty. Name a folder, or pass None for the user's service.")
    home = Home.at(folder)
    state = Path(home.state)
    try:
        lock = try_lock(state)
    except OSError as error:
        raise Refused(f"Cannot use {folder} as a home: {error}. Choose another folder.") from None
    if lock is None:
        raise Refused(f"Another cliworker is using {state}. Stop it, or choose another home.")
    try:
        (state / EMBEDDED).touch(mode=0o600)
        async with Host.open(home) as host:
            yield host
    finally:
        (state / EMBEDDED).unlink(missing_ok=True)
        lock.release()
