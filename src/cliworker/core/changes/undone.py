"""Which files of which runs stand undone."""

import time

from cliworker.model.base import Data
from cliworker.store.api import Store


class _Entry(Data):
    paths: set[str]
    at: float


class Undone:
    def __init__(self, store: Store) -> None:
        self._entries = store.records("undone", _Entry)

    def paths(self, key: str) -> set[str]:
        entry = self._entries.get(key)
        return entry.paths if entry else set()

    def when(self, key: str) -> float:
        entry = self._entries.get(key)
        return entry.at if entry else 0

    def record(self, key: str, paths: set[str]) -> None:
        if paths:
            self._entries.put(key, _Entry(paths=paths, at=time.time()))
        else:
            self._entries.delete(key)
