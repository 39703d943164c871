"""One directory's snapshots: a git repository of our own, and what each snapshot left out.

A snapshot's id is `TREE-DIGEST`: a git tree, and the digest of its `Gaps`.
"""

import hashlib
import json
import os
import re
import threading
import zlib
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from cliworker.model.errors import Refused
from cliworker.workspace import disk, paths
from cliworker.workspace.git import WINDOWS, Git

_UNBORN = b"ref: refs/heads/none\n"
# Outranks every .gitattributes, so that bytes go in and come out as they are.
_ATTRIBUTES = b"* -text -eol -filter -ident -working-tree-encoding !diff\n"
_CONFIG = """\
[core]
repositoryformatversion = 0
filemode = {posix}
protectNTFS = {windows}
ignorecase = {folds_case}
longpaths = true
quotepath = false
compression = 1
logAllRefUpdates = false
"""


@dataclass(frozen=True)
class Gaps:
    """What was there and is not in the tree, so that its absence does not read as a change."""

    ignored: list[str] = field(default_factory=list)
    # The project tracks these, so they are covered even in an ignored folder.
    forced: list[str] = field(default_factory=list)
    unmeasured: dict[str, str] = field(default_factory=dict)

    def __contains__(self, path: str) -> bool:
        ignored, forced = self._sets
        hidden = path not in forced and paths.is_among(path, ignored)
        return hidden or paths.is_among(path, self.unmeasured)

    @cached_property
    def _sets(self) -> tuple[set[str], set[str]]:
        return set(self.ignored), set(self.forced)


@dataclass(frozen=True)
class Latest:
    """What the next snapshot needs to know of the last, and the git that made it."""

    program: str
    snapshot: str
    rules: str
    indexes: str
    nested: list[str]
    backdated: list[str]


def tree_of(snapshot: str) -> str:
    return snapshot.partition("-")[0]


class Store:
    """Hold `lock` to write. Reading kept snapshots needs none."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.lock = threading.RLock()
        # Why a slow look at the directory was given up, and until when not to look again.
        self.given_up = ("", 0.0)

    def open(self, directory: Path) -> None:
        # Only a killed git leaves this behind, since the lock is ours.
        (self.folder / "index.lock").unlink(missing_ok=True)
        if (self.folder / "HEAD").exists():
            return
        config = _CONFIG.format(
            posix=not WINDOWS, windows=WINDOWS, folds_case=_folds_case(directory)
        )
        disk.write(self.folder / "info" / "attributes", _ATTRIBUTES)
        create_repository(self.folder, config)

    def working_git(self, program: str, directory: Path) -> Git:
        return Git(program, directory).using(GIT_DIR=self.folder, GIT_WORK_TREE=directory)

    def reading_git(self) -> Git:
        latest = self.latest()
        if latest is None:
            raise _pruned()
        git = Git(latest.program, self.folder)
        return git.using(GIT_DIR=self.folder, GIT_INDEX_FILE=self.folder / "no-index")

    def latest(self) -> Latest | None:
        record = disk.read(self.folder / "latest.json")
        return Latest(**json.loads(record)) if record else None

    def set_latest(self, latest: Latest) -> None:
        disk.write_json(self.folder / "latest.json", vars(latest))

    def has(self, snapshot: str) -> bool:
        well_formed = re.fullmatch("[0-9a-f]{40}-[0-9a-f]{16}", snapshot)
        return bool(well_formed and disk.read(self._record(snapshot)))

    def require(self, *snapshots: str) -> None:
        if not all(map(self.has, snapshots)):
            raise _pruned()

    def gaps(self, snapshot: str) -> Gaps:
        self.require(snapshot)
        return Gaps(*json.loads(self._record(snapshot).read_bytes()))

    def add(self, tree: str, gaps: Gaps) -> str:
        """Record a snapshot, or that it was taken again just now."""
        record = [gaps.ignored, gaps.forced, gaps.unmeasured]
        snapshot = f"{tree}-{disk.digest(record)}"
        if self.has(snapshot):
            os.utime(self._record(snapshot))
        else:
            disk.write_json(self._record(snapshot), record)
        return snapshot

    def is_head(self, tree: str) -> bool:
        return disk.read(self.folder / "HEAD").decode().strip() == _commit(tree)[0]

    def set_head(self, tree: str) -> None:
        """`git status` compares with a commit. Writing it here saves two processes."""
        name, data = _commit(tree)
        disk.write(self.folder / "objects" / name[:2] / name[2:], zlib.compress(data))
        disk.write(self.folder / "HEAD", f"{name}\n".encode())

    def start_afresh(self) -> None:
        """Forget the index, and free what a failed git left half written. Snapshots stay."""
        for unfinished in list(self.folder.glob("objects/*/tmp_*")):
            unfinished.chmod(0o600)
            unfinished.unlink()
        (self.folder / "index").unlink(missing_ok=True)
        disk.write(self.folder / "HEAD", _UNBORN)

    def prune(self, keep: Collection[str], since: float) -> None:
        """Drop the snapshots that are not in `keep` and were last taken before `since`."""
        records = disk.children(self.folder / "taken")
        kept = {r.name for r in records if r.name in keep or r.stat().st_mtime >= since}
        latest = self.latest()
        if not kept or latest is None:
            disk.remove_tree(self.folder)
            return
        kept.add(latest.snapshot)
        dropped = [record for record in records if record.name not in kept]
        for record in dropped:
            record.unlink()
        if dropped:
            self._collect({tree_of(snapshot) for snapshot in kept})

    def _collect(self, trees: set[str]) -> None:
        refs = "".join(f"{tree} refs/kept/{tree}\n" for tree in sorted(trees))
        disk.write(self.folder / "packed-refs", refs.encode())
        git = self.reading_git().using(GIT_INDEX_FILE=self.folder / "index")
        git("repack", "-adnq", "--window=0")
        git("prune", "--expire=now")

    def _record(self, snapshot: str) -> Path:
        return self.folder / "taken" / snapshot


def create_repository(git_dir: Path, config: str) -> None:
    """All that `git init` is needed for, without the process."""
    disk.make_folder(git_dir / "objects")
    disk.make_folder(git_dir / "refs")
    disk.write(git_dir / "config", config.encode())
    disk.write(git_dir / "HEAD", _UNBORN)


def _commit(tree: str) -> tuple[str, bytes]:
    body = f"tree {tree}\nauthor cliworker <> 0 +0000\ncommitter cliworker <> 0 +0000\n\n"
    data = f"commit {len(body)}\0{body}".encode()
    return hashlib.sha1(data, usedforsecurity=False).hexdigest(), data


def _folds_case(directory: Path) -> bool:
    swapped = str(directory).swapcase()
    return swapped != str(directory) and os.path.exists(swapped) and directory.samefile(swapped)


def _pruned() -> Refused:
    return Refused("The snapshots of that run are no longer kept, so its changes cannot be read.")
