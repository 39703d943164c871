"""A mark on a Linux process that its descendants inherit and cannot shed.

The brand is a large number, set as the limit on file locks, which the kernel has not enforced
since 2.4. Unlike the environment it survives `env -i`, it can be read from a process that forbids
tracing, and only root can set it back.
"""

import hashlib
import os
import re
import resource
import secrets
import sys
from typing import NamedTuple

from .keeper.linux import RLIMIT_LOCKS, read_proc

if sys.platform != "linux":
    raise ImportError(f"{__name__} is for another platform")

_LIMITS = re.compile(rb"^Max file locks +(\d+) +(\d+) ", re.MULTILINE)
# Anything smaller could be a limit that someone set in earnest.
_SMALLEST = 2**32


class Brand(NamedTuple):
    tree: int
    """The soft limit: random."""
    marker: int
    """The hard limit: derived from the marker, so that a later service can find it."""


def new_brand(marker: str) -> Brand | None:
    """None where our own limit leaves no room for one."""
    half = _own_limit() // 2
    if half < _SMALLEST:
        return None
    number = half + int.from_bytes(hashlib.sha256(os.fsencode(marker)).digest()) % half
    return Brand(secrets.randbelow(number), number)


def brand_of(pid: int) -> Brand | None:
    """None for a process that has our own limit, as do those that we start without a keeper."""
    found = _LIMITS.search(read_proc(f"{pid}/limits"))
    if found and _SMALLEST <= int(found[2]) < _own_limit():
        return Brand(int(found[1]), int(found[2]))
    return None


def is_branded() -> bool:
    """Whether this very process is in a worker's tree."""
    return _SMALLEST <= _own_limit() < sys.maxsize


def _own_limit() -> int:
    hard = resource.getrlimit(RLIMIT_LOCKS)[1]
    return sys.maxsize if hard == resource.RLIM_INFINITY else hard
