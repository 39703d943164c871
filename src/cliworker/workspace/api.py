"""Measuring, undoing and isolating what workers do to files."""

import time
from collections import defaultdict
from collections.abc import Collection, Mapping
from pathlib import Path

from cliworker.model.change import Change
from cliworker.workspace import compare, isolation, snapshot, transplant, uncommitted
from cliworker.workspace.isolation import Isolation
from cliworker.workspace.layout import Layout
from cliworker.workspace.paths import shown
from cliworker.workspace.snapshot import Snapshot
from cliworker.workspace.store import Store

__all__ = ["Snapshot", "Workspaces"]


class Workspaces:
    """Every method blocks and is thread-safe. One process at a time may use a `root`.

    `env` is the caller's environment, used to find git and the person's git settings.
    `paths` are files or folders, relative to the directory or absolute; none means all.
    """

    def __init__(self, root: Path, state: Path | None = None) -> None:
        """`state` is a folder of ours around `root`, which snapshots must leave out as well."""
        self._layout = Layout(root, state)

    def snapshot(self, directory: Path, env: Mapping[str, str]) -> Snapshot:
        """Store the directory's files as they are. What cannot be stored is named, not raised."""
        return snapshot.describe(self._layout, directory.resolve(), env)

    def changes(self, directory: Path, before: str, after: str) -> list[Change]:
        return compare.changes(self._layout.store(directory.resolve()), before, after)

    def diff(
        self, directory: Path, before: str, after: str, paths: Collection[str] = ()
    ) -> dict[str, str]:
        """A unified diff for each changed path."""
        directory = directory.resolve()
        patches = compare.patches(self._layout.store(directory), before, after)
        chosen = compare.selected(directory, patches, paths)
        return {shown(path): text for path, text in patches.items() if path in chosen}

    def transplant(
        self,
        directory: Path,
        base: str,
        target: str,
        env: Mapping[str, str],
        paths: Collection[str] = (),
    ) -> list[Change]:
        """Merge the difference from `base` to `target` into the directory, or raise `Conflict`."""
        return transplant.between(self._layout, directory.resolve(), (base, target), env, paths)

    def recover(self) -> None:
        """Finish or take back what a killed process left half done. Call it before all else."""
        transplant.recover(self._layout)

    def isolate(self, directory: Path, name: str, env: Mapping[str, str]) -> Path:
        """Make a private copy, or find the one of this name. Returns where to work in it."""
        return Isolation(self._layout, name).create(directory.resolve(), env)

    def mark_prepared(self, name: str, env: Mapping[str, str]) -> None:
        """Count nothing now in the copy as work. Call it after setup, before the first turn."""
        Isolation(self._layout, name).mark_prepared(env)

    def unapplied(self, name: str, env: Mapping[str, str]) -> list[Change]:
        """Paths are relative to the isolated directory, so work above it starts with `../`."""
        return Isolation(self._layout, name).unapplied(env)

    def unapplied_diff(self, name: str, env: Mapping[str, str]) -> dict[str, str]:
        return Isolation(self._layout, name).unapplied_diff(env)

    def apply(self, name: str, env: Mapping[str, str]) -> list[Change]:
        """Merge a copy's unapplied work into the original, or raise `Conflict`."""
        return Isolation(self._layout, name).apply(env)

    def discard(self, name: str) -> None:
        Isolation(self._layout, name).discard()

    def prune(self, keep: Mapping[Path, Collection[str]], grace: float = 60) -> None:
        """Drop the snapshots that neither `keep` nor a copy needs.

        Those of the last `grace` seconds stay too: they may be newer than the caller's list.
        """
        since = time.time() - grace
        wanted: defaultdict[Store, set[str]] = defaultdict(set)
        for directory, trees in (*keep.items(), *isolation.bases(self._layout).items()):
            wanted[self._layout.store(directory.resolve())].update(trees)
        for store in self._layout.stores():
            with store.lock:
                store.prune(wanted[store], since)

    def project_diff(self, directory: Path, env: Mapping[str, str], ref: str | None) -> str:
        """How the directory's files, untracked ones too, differ from `ref` or the last commit."""
        return uncommitted.project_diff(self._layout, directory.resolve(), env, ref)
