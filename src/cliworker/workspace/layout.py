"""What is where in the state folder."""

import threading
from functools import cached_property
from pathlib import Path

from cliworker.workspace import disk
from cliworker.workspace.store import Store

# What preparing a copy, or running its code, leaves in it.
BY_PRODUCTS = (".venv", "node_modules", "*.egg-info", "__pycache__")


class Layout:
    def __init__(self, root: Path, state: Path | None) -> None:
        self._root, self._state = root, state or root
        self._stores: dict[str, Store] = {}
        self._locks: dict[str, threading.Lock] = {}

    @cached_property
    def root(self) -> Path:
        return self._root.resolve()

    @cached_property
    def state(self) -> Path:
        return self._state.resolve()

    @property
    def snapshots(self) -> Path:
        return self.root / "snapshots"

    @property
    def copies(self) -> Path:
        return self.root / "copies"

    @property
    def journals(self) -> Path:
        return self.root / "journals"

    def store(self, directory: Path) -> Store:
        return self._store(disk.digest(str(directory)))

    def stores(self) -> list[Store]:
        return [self._store(folder.name) for folder in disk.children(self.snapshots)]

    def lock(self, name: str) -> threading.Lock:
        return self._locks.setdefault(name, threading.Lock())

    def ours_in(self, directory: Path) -> list[str]:
        """Our folders inside the directory, which no snapshot may hold."""
        ours = (self.state, self.root, self.snapshots, self.copies, self.journals)
        inside = (f for f in dict.fromkeys(ours) if f.is_relative_to(directory) and f != directory)
        return [f"{folder.relative_to(directory).as_posix()}/" for folder in inside]

    def _store(self, name: str) -> Store:
        return self._stores.setdefault(name, Store(self.snapshots / name))
