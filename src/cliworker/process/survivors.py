"""Ending processes that no keeper can end, and naming those that remain."""

import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field

import anyio
import psutil

from .keeper import CLI_GRACE

_RECHECK = 0.01
_KILLING_TIME = 0.3


@dataclass(frozen=True)
class Survivor:
    """A process that outlived its tree's end."""

    pid: int
    name: str
    started: float
    """Tells it from a later process with its pid. On Linux, seconds since boot."""

    def alive(self) -> bool:
        current = identify_process(self.pid)
        return current is not None and current.started == self.started


def identify_process(pid: int) -> Survivor | None:
    """The live process with this pid. A zombie is dead once its last thread is."""
    try:
        process = psutil.Process(pid)
        if process.status() == psutil.STATUS_ZOMBIE and process.num_threads() <= 1:
            return None
        return Survivor(pid, process.name(), _start_time(process))
    except psutil.Error:
        return None


def _start_time(process: psutil.Process) -> float:
    # Linux derives the date from the present clock, so it moves whenever the clock is set.
    return round(process.create_time() - (psutil.boot_time() if psutil.LINUX else 0), 2)


def kill_one(pid: int) -> None:
    with suppress(psutil.Error):
        psutil.Process(pid).kill()


@dataclass
class Sweep:
    """Terminates processes, then kills them. Their deaths are polled for: they are not ours."""

    members: Callable[[], Iterable[int]]
    terminate: Callable[[int], None]
    kill: Callable[[int], None]
    _living: list[Survivor] = field(default_factory=list, init=False)

    async def run(self, limit: float) -> list[Survivor]:
        """Those that are still alive after `limit` seconds."""
        deadline = time.monotonic() + limit
        # Its own limiter, so that it never queues behind other work for a thread.
        await anyio.to_thread.run_sync(self._run, deadline, limiter=anyio.CapacityLimiter(1))
        return [process for process in self._living if process.alive()]

    def _run(self, deadline: float) -> None:
        if self._signal_all(self.terminate):
            patience = min(time.monotonic() + CLI_GRACE, deadline - _KILLING_TIME)
            while any(process.alive() for process in self._living) and time.monotonic() < patience:
                time.sleep(_RECHECK)
            while self._signal_all(self.kill) and self._living and time.monotonic() < deadline:
                time.sleep(_RECHECK)

    def _signal_all(self, send: Callable[[int], None]) -> bool:
        """Whether there was anything to signal. `_living` is what was alive just before."""
        # A process stays ours even if it loses what made it a member, such as its parent.
        pids = {*self.members(), *(process.pid for process in self._living if process.alive())}
        self._living = [process for pid in pids if (process := identify_process(pid))]
        for pid in pids:
            send(pid)
        return bool(pids)
