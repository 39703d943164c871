"""Slots and write locks."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path

import anyio


@dataclass(eq=False)
class Claim:
    holder: str
    writes: Path | None = None
    wants_slot: bool = False
    on_wait: Callable[[str], None] = lambda why: None
    has_lock: bool = False
    has_slot: bool = False
    granted: anyio.Event = field(default_factory=anyio.Event)

    def overlaps(self, other: "Claim") -> bool:
        mine, theirs = self.writes, other.writes
        if mine is None or theirs is None:
            return False
        return mine.is_relative_to(theirs) or theirs.is_relative_to(mine)


class Scheduler:
    """First come, first served; but a claim that is locked out keeps nobody from a slot."""

    def __init__(self, max_running: Callable[[], int]) -> None:
        self._max_running = max_running
        self._claims: list[Claim] = []

    @asynccontextmanager
    async def writing(self, directory: Path, holder: str) -> AsyncIterator[None]:
        """Hold the directory's write lock."""
        claim = Claim(holder, directory)
        try:
            await self.acquire(claim)
            yield
        finally:
            self.release(claim)

    async def acquire(self, claim: Claim) -> None:
        """Call `release` afterwards, even if this is cancelled."""
        self._claims.append(claim)
        self.admit()
        await claim.granted.wait()

    def seize(self, claim: Claim) -> None:
        """Lock a directory at once, ahead of everyone who waits."""
        claim.has_lock = True
        claim.granted.set()
        self._claims.insert(0, claim)
        self.admit()

    def release(self, claim: Claim) -> None:
        if claim in self._claims:
            self._claims.remove(claim)
            claim.granted.set()  # Nobody is left waiting to regain a slot.
            self.admit()

    def lend_slot(self, claim: Claim) -> None:
        """Give up the slot, and keep the lock."""
        claim.wants_slot = claim.has_slot = False
        claim.granted.set()
        self.admit()

    async def regain_slot(self, claim: Claim) -> None:
        if not claim.wants_slot and claim in self._claims:
            claim.wants_slot, claim.granted = True, anyio.Event()
            self.admit()
        await claim.granted.wait()

    def writer_in(self, directory: Path) -> str | None:
        probe = Claim("", directory)
        return next((c.holder for c in self._claims if c.has_lock and c.overlaps(probe)), None)

    def admit(self) -> None:
        limit = self._max_running()
        free = limit - sum(claim.has_slot for claim in self._claims)
        ahead = [claim for claim in self._claims if claim.has_lock and claim.writes]
        for claim in self._claims:
            if claim.granted.is_set():
                continue
            rivals = (other for other in ahead if claim.overlaps(other))
            if not claim.has_lock and (rival := next(rivals, None)):
                claim.on_wait(f"Waits for {rival.holder}, which writes in {rival.writes}.")
            elif claim.wants_slot and free <= 0:
                claim.on_wait(f"Waits for a free slot (max_running is {limit}).")
            else:
                claim.has_lock, claim.has_slot = True, claim.wants_slot
                free -= claim.has_slot
                claim.granted.set()
            if claim.writes and all(other.writes != claim.writes for other in ahead):
                ahead.append(claim)
