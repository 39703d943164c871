"""Ending processes that no keeper can end, and naming those that remain."""

import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass

import anyio
import psutil

from .keeper import MARKER

_RECHECK = 0.01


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


def carries_marker(pid: int, marker: str) -> bool:
    with suppress(psutil.Error, OSError):
        return psutil.Process(pid).environ().get(MARKER) == marker
    return False


async def sweep(
    members: Callable[[], Iterable[int]],
    *,
    terminate: Callable[[int], None],
    kill: Callable[[int], None],
    grace: float,
    limit: float,
) -> list[Survivor]:
    """Terminate the members, kill them after `grace` seconds, and name those left at `limit`."""
    began = time.monotonic()
    known: dict[int, Survivor] = {}

    def signal_all(send: Callable[[int], None] | None, until: float) -> None:
        while True:
            # A process stays known even if it loses what made it a member, such as its parent.
            pids = {*members(), *(pid for pid, process in known.items() if process.alive())}
            for pid in pids if send else ():
                send(pid)  # type: ignore[misc]
            known.clear()
            known.update((pid, found) for pid in pids if (found := identify_process(pid)))
            if not known or time.monotonic() >= until:
                return
            time.sleep(_RECHECK)

    def run() -> list[Survivor]:
        signal_all(terminate, began)
        signal_all(None, began + grace)
        signal_all(kill, began + limit)
        return list(known.values())

    # Its own limiter, so that it never queues behind other work for a thread.
    return await anyio.to_thread.run_sync(run, limiter=anyio.CapacityLimiter(1))
