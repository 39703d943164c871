"""Process trees on Linux.

While its keeper lives, a tree is the keeper's descendants. For when the keeper is killed, each
process also inherits a brand: a large number as its limit on file locks. The kernel has not
enforced that limit since 2.4. Unlike the environment it survives `env -i`, it is readable for
processes that forbid tracing, and only root can set it back.
"""

import hashlib
import os
import random
import re
import resource
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

import psutil

from .base import live_trees
from .keeper.linux import RLIMIT_LOCKS, become_subreaper, children, descendants, read_proc
from .posix import KeptTree, end_all, own_processes
from .survivors import Survivor, carries_marker

assert sys.platform == "linux"

_LOCK_LIMITS = re.compile(rb"^Max file locks +(\d+) +(\d+) ", re.MULTILINE)
_UNCLAIMED_AFTER = 5.0

_adopting = False
_zombies_since: dict[int, float] = {}


class Brand(NamedTuple):
    tree: int
    """The soft limit: random."""
    marker: int
    """The hard limit: derived from the marker, so that a later service can find it."""


class Status(NamedTuple):
    zombie: bool
    parent: int
    session: int


class Tree(KeptTree):
    keeper_options = ("-I", "-S")
    keeper_module = "linux"

    @cached_property
    def brand(self) -> Brand:
        ceiling = _marker_number(self.marker)
        return Brand(random.SystemRandom().randint(0, ceiling), ceiling)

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

    def _brand(self) -> tuple[int, int]:
        return self.brand.tree, self.brand.marker

    def _members(self) -> Iterable[int]:
        if keeper := self.keeper_pid:
            return descendants(keeper)
        branded = [pid for pid in psutil.pids() if _brand_of(pid) == self.brand]
        return _with_descendants([*branded, *_orphans_of_workers()])

    async def _end_processes(self) -> list[Survivor]:
        survivors = await super()._end_processes()
        _reap_orphans()
        return survivors


def adopt_orphans() -> None:
    global _adopting
    become_subreaper()
    _adopting = True


async def end_marked(marker: str) -> list[Survivor]:
    number = _marker_number(marker)

    def is_marked(pid: int) -> bool:
        brand = _brand_of(pid)
        return (brand is not None and brand.marker == number) or carries_marker(pid, marker)

    return await end_all(lambda: _with_descendants(filter(is_marked, own_processes())))


def inside_worker(pid: int) -> bool:
    trees = [tree for tree in tuple(live_trees) if isinstance(tree, Tree)]
    roots = {tree.keeper_pid for tree in trees} | ({os.getpid()} if _adopting else set())
    if not roots:
        return False
    brand, ancestors = _brand_of(pid), _ancestors(pid)
    if ancestors is None:
        return bool(trees)
    return not roots.isdisjoint(ancestors) or any(tree.brand == brand for tree in trees)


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


def _orphans_of_workers() -> list[int]:
    """Our children with a brand of any kind. Those that we start ourselves have our limits."""
    ours = _own_ceiling()
    adopted = children(os.getpid()) if _adopting else []
    return [pid for pid in adopted if (brand := _brand_of(pid)) and brand.marker < ours]


def _reap_orphans() -> None:
    for pid in {*_orphans_of_workers(), *_unclaimed_zombies()}:
        with suppress(ChildProcessError):
            os.waitpid(pid, os.WNOHANG)


def _unclaimed_zombies() -> list[int]:
    """Dead daemons of our other children, such as `git gc`: nobody has waited for them."""
    global _zombies_since
    now, session = time.monotonic(), os.getsid(0)
    _zombies_since = {
        pid: _zombies_since.get(pid, now)
        for pid in (children(os.getpid()) if _adopting else [])
        if (status := _status(pid)) and status.zombie and status.session != session
    }
    return [pid for pid, since in _zombies_since.items() if now - since > _UNCLAIMED_AFTER]


def _marker_number(marker: str) -> int:
    digest = hashlib.sha256(os.fsencode(marker)).digest()
    return int.from_bytes(digest) % max(_own_ceiling(), 1)


def _own_ceiling() -> int:
    hard = resource.getrlimit(RLIMIT_LOCKS)[1]
    return sys.maxsize if hard == resource.RLIM_INFINITY else hard


def _brand_of(pid: int) -> Brand | None:
    found = _LOCK_LIMITS.search(read_proc(f"{pid}/limits"))
    return Brand(int(found[1]), int(found[2])) if found else None


def _status(pid: int) -> Status | None:
    # The name comes before these fields, and may itself hold spaces and parentheses.
    fields = read_proc(f"{pid}/stat").rpartition(b")")[2].split()
    return Status(fields[0] == b"Z", int(fields[1]), int(fields[3])) if fields else None
