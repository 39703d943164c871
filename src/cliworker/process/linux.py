"""Process trees on Linux: a keeper's descendants or, if it is killed, those with its brand."""

import os
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

import psutil

from .base import END_LIMIT, live_trees
from .brand import Brand, brand_of, new_brand
from .keeper.linux import become_subreaper, children, descendants, read_proc, read_stat
from .keeper.loop import terminate
from .keeper.marked import carries_marker, own_processes
from .posix import KeptTree
from .survivors import Survivor, Sweep, kill_one

if sys.platform != "linux":
    raise ImportError(f"{__name__} is for another platform")


class Tree(KeptTree):
    keeper_options = ("-I", "-S")
    keeper_module = "linux"

    @cached_property
    def brand(self) -> Brand | None:
        return new_brand(self.marker)

    def strays(self) -> list[int]:
        if not self.keeper_pid:
            return []
        orphans = _with_descendants(set(children(self.keeper_pid)) - {self.cli_pid})
        return [
            pid
            for pid in descendants(self.keeper_pid)
            if (status := _status(pid)) and not status.zombie
            if pid in orphans or status.session != self.cli_pid
        ]

    def has_marked(self, pid: int) -> bool:
        return brand_of(pid) == self.brand if self.brand else carries_marker(pid, self.marker)

    def _members(self) -> Iterable[int]:
        kept = children(keeper) if (keeper := self.keeper_pid) else _adoption.orphans()
        return _with_descendants([*kept, *filter(self.has_marked, psutil.pids())])

    async def _end_processes(self) -> list[Survivor]:
        survivors = await super()._end_processes()
        _adoption.reap()
        return survivors


class _Adoption:
    """The service as a subreaper. Its own children are asyncio's to reap, never ours."""

    UNCLAIMED_AFTER = 5.0

    def __init__(self) -> None:
        self.active = False
        self._dead_since: dict[int, float] = {}

    def begin(self) -> None:
        become_subreaper()
        self.active = True

    def orphans(self) -> list[int]:
        """What dead keepers have left to us."""
        return [pid for pid in self._children() if brand_of(pid)]

    def reap(self) -> None:
        for pid in {*self.orphans(), *self._unclaimed()}:
            with suppress(ChildProcessError):
                os.waitpid(pid, os.WNOHANG)

    def _unclaimed(self) -> list[int]:
        """Dead daemons of our other children, such as `git gc`, that nobody has waited for."""
        now = time.monotonic()
        self._dead_since = {
            pid: self._dead_since.get(pid, now)
            for pid in self._children()
            if (status := _status(pid)) and status.zombie and status.session != os.getsid(0)
        }
        return [pid for pid, at in self._dead_since.items() if now - at > self.UNCLAIMED_AFTER]

    def _children(self) -> list[int]:
        return children(os.getpid()) if self.active else []


_adoption = _Adoption()
adopt_orphans = _adoption.begin


async def end_marked(marker: str) -> list[Survivor]:
    wanted = new_brand(marker)

    def is_marked(pid: int) -> bool:
        found = brand_of(pid)
        branded = bool(found and wanted and found.marker == wanted.marker)
        return branded or carries_marker(pid, marker)

    def members() -> set[int]:
        return _with_descendants(p.pid for p in own_processes() if is_marked(p.pid))

    return await Sweep(members, terminate, kill_one).run(END_LIMIT)


def inside_worker(pid: int) -> bool:
    trees = [tree for tree in tuple(live_trees) if isinstance(tree, Tree)]
    if brand_of(pid) or any(tree.has_marked(pid) for tree in trees):
        return True
    ancestors = _ancestors(pid)
    if ancestors is None:
        return bool(trees)
    if _adoption.active:
        return os.getpid() in ancestors
    return any(tree.keeper_pid in ancestors for tree in trees)


def worker_may_hold(port: int) -> bool:
    workers = [pid for pid in psutil.pids() if brand_of(pid)]
    if not workers:
        return False
    # Their descriptors first: a socket that is closed meanwhile is then missing from the table.
    held = {target for pid in workers for target in _open_files(pid)}
    rows = (line.split() for table in ("tcp", "tcp6") for line in _table(table))
    inodes = {row[9].decode() for row in rows if row[1].endswith(b":%04X" % port)} - {"0"}
    return not inodes or any(f"socket:[{inode}]" in held for inode in inodes)


def _open_files(pid: int) -> list[str]:
    targets = []
    with suppress(OSError):
        for descriptor in os.listdir(f"/proc/{pid}/fd"):
            with suppress(OSError):
                targets.append(os.readlink(f"/proc/{pid}/fd/{descriptor}"))
    return targets


def _table(name: str) -> list[bytes]:
    return read_proc(f"net/{name}").splitlines()[1:]


def _ancestors(pid: int) -> list[int] | None:
    """None if the process is gone, or its ancestors keep changing."""
    for _ in range(8):
        line = [pid]
        while line[-1] and (status := _status(line[-1])):
            line.append(status.parent)
        if len(line) == 1:
            return None
        # An unreadable ancestor that is still the parent is hidden (hidepid), not dead.
        if not line[-1] or ((status := _status(line[-2])) and status.parent == line[-1]):
            return line[1:]
    return None


def _with_descendants(pids: Iterable[int]) -> set[int]:
    found: set[int] = set()
    for pid in pids:
        if pid not in found:
            found.update((pid, *descendants(pid)))
    return found - {os.getpid()}


class _Status(NamedTuple):
    zombie: bool
    parent: int
    session: int


def _status(pid: int) -> _Status | None:
    fields = read_stat(pid)
    return _Status(fields[0] == b"Z", int(fields[1]), int(fields[3])) if fields else None
