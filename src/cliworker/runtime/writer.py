"""Writing to a store that may be locked, or on a full disk, for a while."""

from collections.abc import Callable
from contextlib import suppress

import anyio

from cliworker.log import log
from cliworker.store.api import StoreError

_RETRY_SECONDS = 0.3


class Writer:
    """Each try at a locked store holds up the event loop, so all writers share one pace."""

    def __init__(self) -> None:
        self._turn = anyio.Lock(fast_acquire=True)
        self.problem: str | None = None
        """Why the last write failed, until one succeeds."""

    async def insist(self, write: Callable[[], object]) -> None:
        """Repeat an all-or-nothing write until it succeeds."""
        while True:
            async with self._turn:
                if self._succeeds(write):
                    return
                await anyio.sleep(_RETRY_SECONDS)

    def attempt(self, write: Callable[[], object]) -> bool:
        """Try once, unless the store is known to fail."""
        if self.problem is None:
            with suppress(StoreError):
                write()
                return True
        return False

    def _succeeds(self, write: Callable[[], object]) -> bool:
        try:
            write()
        except StoreError as error:
            if self.problem is None:
                log().warning("cannot write to the store", error=str(error))
            self.problem = str(error)
        else:
            self.problem = None
        return self.problem is None
