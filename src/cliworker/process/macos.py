"""Process trees on macOS: the CLI's descendants, and whatever carries its marker."""

import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property

import psutil

from .base import END_LIMIT, live_trees
from .keeper.family import Family
from .keeper.loop import terminate
from .keeper.marked import carries_marker
from .posix import KeptTree
from .survivors import Survivor, Sweep, kill_one

if sys.platform == "win32":
    raise ImportError(f"{__name__} is for another platform")


class Tree(KeptTree):
    # This keeper needs psutil, wherever that is installed.
    keeper_options = ("-P",)
    keeper_module = "macos"

    @cached_property
    def _family(self) -> Family:
        return Family(self.marker, self.cli_pid)

    def strays(self) -> list[int]:
        return [pid for pid in self._members() if pid != self.cli_pid and self._is_stray(pid)]

    def _is_stray(self, pid: int) -> bool:
        with suppress(psutil.Error, OSError):
            return os.getsid(pid) != self.cli_pid or self.cli_pid not in _lineage(pid)
        return False

    def _members(self) -> Iterable[int]:
        return self._family.members()


def adopt_orphans() -> None:
    """macOS gives every orphan to launchd."""


async def end_marked(marker: str) -> list[Survivor]:
    return await Sweep(Family(marker).members, terminate, kill_one).run(END_LIMIT)


def inside_worker(pid: int) -> bool:
    trees = [tree for tree in tuple(live_trees) if isinstance(tree, Tree)]
    try:
        lineage = _lineage(pid) if trees else []
    except psutil.Error:
        return True
    return any(
        elder == tree.keeper_pid or carries_marker(elder, tree.marker)
        for tree in trees
        for elder in lineage
    )


def _lineage(pid: int) -> list[int]:
    return [pid, *(parent.pid for parent in psutil.Process(pid).parents())]
