"""Which files are fit to store, decided before any is read."""

import os
import stat
import time
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from cliworker.model.errors import Refused
from cliworker.workspace import limits

UNREADABLE = "it cannot be read"
# File times come from a coarse clock, which lags by up to this many seconds.
_CLOCK_TICK = 0.02


class TooLarge(Refused):
    def __init__(self, excess: str) -> None:
        super().__init__(
            f"The folder is too large: {excess}. Work in a smaller one, "
            "or list what need not be measured in a .gitignore."
        )


@dataclass
class Intake:
    """Admits files to one snapshot, up to the limits, and notes why others were turned away."""

    directory: Path
    unmeasured: dict[str, str] = field(default_factory=dict)
    # Git tells times apart by the second, and rereads a file only if its mtime is that fresh.
    # Another edit of these, with the mtime set back again, would slip past it.
    backdated: set[str] = field(default_factory=set)
    _files: int = 0
    _bytes: int = 0

    def admit(self, candidates: list[str]) -> set[str]:
        self._files += len(candidates)
        if self._files > limits.NEW_FILES:
            raise TooLarge(f"it has more than {limits.NEW_FILES:,} files to store")
        return set(filter(self._admits, candidates))

    def turn_away(self, files: Iterable[str], reason: str) -> None:
        self.unmeasured |= dict.fromkeys(files, reason)

    def _admits(self, path: str) -> bool:
        file = f"{self.directory}/{path}"
        try:
            status = os.lstat(file)
        except (FileNotFoundError, NotADirectoryError):
            return False
        except OSError:
            self.unmeasured[path] = UNREADABLE
            return False
        if stat.S_ISDIR(status.st_mode):
            return False
        if reason := _objection(file, status):
            self.unmeasured[path] = reason
            return False
        if int(status.st_mtime) < int(status.st_ctime) >= int(time.time() - _CLOCK_TICK):
            self.backdated.add(path)
        self._bytes += status.st_size
        if self._bytes > limits.NEW_BYTES:
            raise TooLarge(f"it has more than {limits.NEW_BYTES // limits.MIB:,} MiB to store")
        return True


def _objection(file: str, status: os.stat_result) -> str | None:
    if stat.S_ISLNK(status.st_mode):
        return None
    if not stat.S_ISREG(status.st_mode):
        return "it is not a regular file"
    if status.st_size > limits.FILE_BYTES:
        return f"it is larger than {limits.FILE_BYTES // limits.MIB} MiB"
    return None if os.access(file, os.R_OK) else UNREADABLE
