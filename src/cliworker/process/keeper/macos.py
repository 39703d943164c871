"""The macOS keeper. There is no subreaper, so it looks for new descendants at each fork."""

import select
import sys
from contextlib import suppress
from functools import cached_property
from os import fsdecode

from . import MARKER
from .family import Family
from .loop import Keeper

if sys.platform != "darwin":
    raise ImportError(f"{__name__} is for another platform")


class MacKeeper(Keeper):
    def __init__(self, control: int) -> None:
        super().__init__(control)
        self._forks = select.kqueue()
        self._watched: set[int] = set()

    @cached_property
    def _family(self) -> Family:
        return Family(fsdecode(self.env[MARKER.encode()]), self.cli)

    def members(self) -> list[int]:
        return self._family.members()

    def is_clear(self) -> bool:
        return self.cli_exited and not self.members()

    def wait_readable(self, descriptors: list[int], timeout: float | None) -> list[int]:
        # A new member may have forked before it was watched, so look again at once.
        if fresh := set(self._family.follow()) - self._watched:
            self._watch(fresh)
            timeout = 0
        ready = super().wait_readable([*descriptors, self._forks.fileno()], timeout)
        for event in self._forks.control(None, 1024, 0):
            if event.fflags & select.KQ_NOTE_EXIT:
                self._watched.discard(event.ident)
        return ready

    def _watch(self, pids: set[int]) -> None:
        self._watched |= pids
        flags = select.KQ_EV_ADD | select.KQ_EV_CLEAR
        notes = select.KQ_NOTE_FORK | select.KQ_NOTE_EXIT
        for pid in pids:
            with suppress(OSError):
                self._forks.control([select.kevent(pid, select.KQ_FILTER_PROC, flags, notes)], 0)


def main(control: int) -> None:
    MacKeeper(control).run()
