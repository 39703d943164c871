"""Searching workers together with their latest runs, without loading any reply."""

import json
import sqlite3
from collections.abc import Collection
from pathlib import Path

from cliworker.model.run import Run
from cliworker.store.runs import IS_LATEST

_LATEST = f"FROM runs WHERE {IS_LATEST}"
_STATE = f"(SELECT json_extract(runs.data, '$.state') {_LATEST.format('id')})"
_WORDS = (
    "casefold(printf('%s %s %s %s', name, json_extract(data, '$.title'),"
    " json_extract(data, '$.cli'), json_extract(data, '$.selection.model')))"
)


class Overview:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._execute = connection.execute
        connection.create_function("casefold", 1, str.casefold)  # SQLite folds only ASCII.

    def search(
        self,
        *,
        project: Path | None,
        conversation: str | None,
        removed: bool = False,
        words: Collection[str] = (),
        limit: int = -1,
        among: Collection[int] | None = None,
        states: Collection[str] | None = None,
    ) -> list[int]:
        """Workers' ids, the most recently used first. Lanes are in every project."""
        conditions: list[tuple[str, object]] = [("removed = ?", removed)]
        if project is not None:
            conditions.append(("(project = ? OR conversation IS NULL)", str(project)))
        if conversation is not None:
            conditions.append(("(conversation = ? OR conversation IS NULL)", conversation))
        if among is not None:
            conditions.append(("id IN (SELECT value FROM json_each(?))", json.dumps([*among])))
        if states is not None:
            conditions.append((f"{_STATE} IN (SELECT value FROM json_each(?))", json.dumps(states)))
        conditions += ((f"instr({_WORDS}, ?)", word.casefold()) for word in words)
        where, values = zip(*conditions, strict=True)
        query = f"SELECT id FROM workers WHERE {' AND '.join(where)} ORDER BY touched DESC LIMIT ?"
        return [id for [id] in self._execute(query, (*values, limit))]

    def latest_run(self, worker: int) -> Run | None:
        query = f"SELECT json_remove(data, '$.reply', '$.output', '$.check') {_LATEST.format('?')}"
        found = self._execute(query, (worker, worker)).fetchone()
        return Run.model_validate_json(found[0]) if found else None
