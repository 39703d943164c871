"""Finding a tree's processes where orphans go to init. This needs psutil."""

import os
import sys
from collections import defaultdict
from contextlib import suppress

import psutil

from .marked import carries_marker, own_processes

if sys.platform == "win32":
    raise ImportError(f"{__name__} is for another platform")


class Family:
    """Every process seen to descend from a member, or to be in a session that one leads."""

    def __init__(self, marker: str, root: int = 0) -> None:
        self._marker = marker
        self._known = {process for process in own_processes() if root and process.pid == root}

    def members(self) -> list[int]:
        """The live members, with those that were orphaned unseen but kept their marker."""
        self._known.update(p for p in own_processes() if carries_marker(p.pid, self._marker))
        return self.follow()

    def follow(self) -> list[int]:
        """The live members, found by kinship alone. Call it whenever one of them forks."""
        living, dependants = _survey()
        found = list(self._known)
        for member in found:
            # A dead member's pid may have gone to a stranger, whose children are not ours.
            if living.get(member.pid, member) == member:
                found.extend(dependants.pop(member.pid, []))
        self._known = {member for member in found if living.get(member.pid) == member}
        return [member.pid for member in self._known]


def _survey() -> tuple[dict[int, psutil.Process], dict[int, list[psutil.Process]]]:
    """The live processes by pid, and again under their parent's and their session's id."""
    living = {}
    dependants = defaultdict(list)
    for process in own_processes():
        with suppress(psutil.Error, OSError):
            if process.status() != psutil.STATUS_ZOMBIE:
                for elder in {process.ppid(), os.getsid(process.pid)}:
                    dependants[elder].append(process)
                living[process.pid] = process
    return living, dependants
