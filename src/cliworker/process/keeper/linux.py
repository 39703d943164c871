"""The Linux keeper: a subreaper, so whatever the CLI starts stays its descendant."""

import _ctypes
import resource
import sys

from .loop import Keeper

if sys.platform != "linux":
    raise ImportError(f"{__name__} is for another platform")

TYPE_CHECKING = False
if TYPE_CHECKING:
    import os
    import signal
else:
    import _signal as signal
    import posix as os

KERNEL_LISTS_CHILDREN = os.access("/proc/thread-self/children", os.R_OK)
RLIMIT_LOCKS = 10
_PR_SET_PDEATHSIG = 1
_PR_SET_CHILD_SUBREAPER = 36


class LinuxKeeper(Keeper):
    def members(self) -> list[int]:
        return descendants(os.getpid())

    def is_clear(self) -> bool:
        return self.childless

    def prepare_child(self) -> None:
        if self.brand:
            resource.setrlimit(RLIMIT_LOCKS, self.brand)


def main(control: int) -> None:
    become_subreaper()
    # A keeper that is suspended when the service dies has to wake up to do its work.
    _prctl(_PR_SET_PDEATHSIG, signal.SIGCONT)
    LinuxKeeper(control).run()


def become_subreaper() -> None:
    _prctl(_PR_SET_CHILD_SUBREAPER, 1)


def children(pid: int) -> list[int]:
    """The children of all of a process's threads, zombies included."""
    if not KERNEL_LISTS_CHILDREN:
        pids = (int(name) for name in os.listdir("/proc") if name.isdigit())
        return [other for other in pids if read_stat(other)[1:2] == [b"%d" % pid]]
    try:
        threads = os.listdir(f"/proc/{pid}/task")
    except OSError:
        return []
    lists = (read_proc(f"{pid}/task/{thread}/children") for thread in threads)
    return [int(child) for listed in lists for child in listed.split()]


def descendants(pid: int) -> list[int]:
    found = children(pid)
    for member in found:
        found.extend(children(member))
    return found


def read_stat(pid: int) -> list[bytes]:
    """State, parent, group, session and so on: what follows the name, which may hold anything."""
    return read_proc(f"{pid}/stat").rpartition(b")")[2].split()


def read_proc(path: str) -> bytes:
    """A file under /proc; empty if its process is gone."""
    try:
        with open(f"/proc/{path}", "rb", buffering=0) as file:
            return file.readall()
    except OSError:
        return b""


def _prctl(option: int, value: int) -> None:
    prctl = _ctypes.dlsym(_ctypes.dlopen(None), "prctl")  # type: ignore[arg-type, unused-ignore]
    if _ctypes.call_function(prctl, (option, value, 0, 0, 0)):
        raise OSError(f"the kernel refused prctl({option})")
