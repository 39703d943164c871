"""Our git index of a directory: how the files differ from it, and bringing it up to date."""

import os
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from cliworker.workspace import paths
from cliworker.workspace.git import Git, checked

_STATUS = ("status", "--porcelain", "-z", "-uall", "--ignored=matching", "--no-renames")
_UNREADABLE_FOLDER = re.compile(r"could not open directory '(.*?)': ", re.DOTALL)
_REFUSED_NAME = re.compile(r"^Ignoring path (.*)$", re.MULTILINE)
# From this many files on, one pack is far quicker to write than a loose object for each.
_BULK = 200
# Git searches the pack that it is writing linearly, so packs must stay small.
_PACK = 4000


@dataclass
class Scan:
    new: list[str] = field(default_factory=list)
    modified: list[str] = field(default_factory=list)
    deleted: list[str] = field(default_factory=list)
    ignored: list[str] = field(default_factory=list)
    nested: list[str] = field(default_factory=list)
    unreadable: list[str] = field(default_factory=list)
    # The index is ahead of HEAD.
    staged: bool = False


@dataclass(frozen=True)
class Index:
    git: Git

    def scan(self, seconds: float) -> Scan:
        result = checked(self.git.run(*_STATUS, seconds=seconds))
        scan = Scan(unreadable=_UNREADABLE_FOLDER.findall(os.fsdecode(result.stderr)))
        kinds = {"?": scan.new, "M": scan.modified, "T": scan.modified, "D": scan.deleted}
        kinds |= {"!": scan.ignored, " ": []}
        for entry in paths.split(result.stdout):
            is_repository = entry[1] == "?" and entry.endswith("/")
            (scan.nested if is_repository else kinds[entry[1]]).append(entry[3:])
            scan.staged |= entry[0] not in " ?!"
        return scan

    def ignored(self) -> list[str]:
        """The files that it holds although the rules ignore them."""
        return paths.split(self.git("ls-files", "-z", "--cached", "-i", "--exclude-standard"))

    def reshape(self, remove: Iterable[str], enter: Iterable[str]) -> None:
        """Remove files, and have the next scan enter nested repositories.

        Git treats a repository as a plain folder once the index has a path in it. The next scan
        finds the made-up path deleted, along with the real ones.
        """
        records = [f"0 {'0' * 40}\t{path}" for path in remove]
        records += [f"100644 {'1' * 40}\t{folder}.cliworker-entry" for folder in enter]
        if records:
            self.git("update-index", "-z", "--index-info", stdin=paths.join(records))

    def add(self, files: Collection[str]) -> list[str]:
        """Store files. Returns those whose names git will not hold, such as `.GIT`."""
        bulk = len(files) >= _BULK and self._writes_one_pack()
        options = ("-c", "core.bigFileThreshold=1") if bulk else ()
        command = (*options, "update-index", "--add", "--remove", "--replace", "-z", "--stdin")
        ordered, refused = sorted(files), []
        for start in range(0, len(ordered), _PACK):
            result = self.git.run(*command, stdin=paths.join(ordered[start : start + _PACK]))
            refused += _REFUSED_NAME.findall(os.fsdecode(checked(result).stderr))
        return refused

    def write_tree(self) -> str:
        return self.git.line("write-tree")

    def _writes_one_pack(self) -> bool:
        """Before 2.37, git would write a pack for every file."""
        major, minor = re.findall(r"\d+", self.git.line("version"))[:2]
        return (int(major), int(minor)) >= (2, 37)
