"""The store, table by table."""

import sqlite3
from contextlib import AbstractContextManager
from pathlib import Path

from cliworker.store.database import open_database, transaction
from cliworker.store.events import Events
from cliworker.store.notices import Notices
from cliworker.store.overview import Overview
from cliworker.store.records import Records, T
from cliworker.store.runs import Runs
from cliworker.store.workers import Workers

StoreError = sqlite3.OperationalError
"""The disk is full or failing, or another program has locked the database."""


class Store:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._connection = connection = open_database(path)
        self.workers = Workers(connection)
        self.runs = Runs(connection)
        self.events = Events(connection)
        self.notices = Notices(connection)
        self.overview = Overview(connection)

    def records(self, kind: str, model: type[T]) -> Records[T]:
        """A small table of models by key. A plugin prefixes `kind` with its own name."""
        return Records(self._connection, kind, model)

    def transaction(self) -> AbstractContextManager[None]:
        return transaction(self._connection)

    def close(self) -> None:
        self._connection.close()
