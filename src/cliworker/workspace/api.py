"""Measuring, undoing and isolating what workers do to files."""

from collections.abc import Collection, Mapping
from pathlib import Path

from cliworker.model.change import Change
from cliworker.workspace import compare, snapshot
from cliworker.workspace.layout import Layout
from cliworker.workspace.paths import shown
from cliworker.workspace.snapshot import Snapshot

__all__ = ["Snapshot", "Workspaces"]


class Workspaces:
    """Every method blocks and is thread-safe. One process at a time may use a `root`."""

    def __init__(self, root: Path) -> None:
        self._layout = Layout(root)

    def snapshot(self, directory: Path, env: Mapping[str, str]) -> Snapshot:
        return snapshot.describe(self._layout, directory.resolve(), env)

    def changes(self, directory: Path, before: str, after: str) -> list[Change]:
        return compare.changes(self._layout.store(directory.resolve()), before, after)

    def diff(
        self, directory: Path, before: str, after: str, paths: Collection[str] = ()
    ) -> dict[str, str]:
        directory = directory.resolve()
        patches = compare.patches(self._layout.store(directory), before, after)
        chosen = compare.selected(directory, patches, paths)
        return {shown(path): text for path, text in patches.items() if path in chosen}
