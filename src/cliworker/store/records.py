"""Models by kind and key: choices, catalogs, readings and the like."""

import sqlite3
from typing import Generic, TypeVar

from pydantic import BaseModel

T = TypeVar("T", bound=BaseModel)


class Records(Generic[T]):
    def __init__(self, connection: sqlite3.Connection, kind: str, model: type[T]) -> None:
        self._execute = connection.execute
        self._kind = kind
        self._model = model

    def get(self, key: str) -> T | None:
        query = "SELECT data FROM records WHERE kind = ? AND key = ?"
        row = self._execute(query, (self._kind, key)).fetchone()
        return self._model.model_validate_json(row[0]) if row else None

    def all(self) -> dict[str, T]:
        query = "SELECT key, data FROM records WHERE kind = ? ORDER BY key"
        rows = self._execute(query, (self._kind,))
        return {key: self._model.model_validate_json(data) for key, data in rows}

    def put(self, key: str, record: T) -> None:
        """Raises `ValueError` for a record that would not read back, such as one with a NaN."""
        self._model.model_validate_json(data := record.model_dump_json())
        self._execute("INSERT OR REPLACE INTO records VALUES (?, ?, ?)", (self._kind, key, data))

    def delete(self, key: str) -> None:
        self._execute("DELETE FROM records WHERE kind = ? AND key = ?", (self._kind, key))
