"""The table of workers."""

import sqlite3
import time
from pathlib import Path
from typing import Any

from cliworker.model.worker import Worker


class Workers:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._execute = connection.execute

    def add(self, worker: Worker) -> Worker:
        cursor = self._execute(
            "INSERT INTO workers (project, name, conversation, removed, data, touched)"
            " VALUES (?, ?, ?, ?, ?, ?)",
            (*_row(worker), time.time()),
        )
        return worker.model_copy(update={"id": cursor.lastrowid})

    def update(self, id: int, /, **changes: Any) -> Worker:
        """Change fields of the stored worker, not of a copy that may have grown stale."""
        worker = self.get(id).model_copy(update=changes)
        self._execute(
            "UPDATE workers SET project = ?, name = ?, conversation = ?, removed = ?, data = ?,"
            " touched = ? WHERE id = ?",
            (*_row(worker), time.time(), id),
        )
        return worker

    def touch(self, id: int) -> None:
        self._execute("UPDATE workers SET touched = ? WHERE id = ?", (time.time(), id))

    def delete(self, id: int) -> None:
        """With its runs, events and notices."""
        self._execute("DELETE FROM workers WHERE id = ?", (id,))

    def get(self, id: int) -> Worker:
        [worker] = self._select("id = ?", id)
        return worker

    def named(self, project: Path, name: str) -> Worker | None:
        """The project's worker, or the lane, of exactly that name."""
        found = self._select(
            "name = ? AND (project = ? OR conversation IS NULL)", name, str(project)
        )
        return found[0] if found else None

    def in_session(self, cli: str, session: str) -> Worker | None:
        condition = "json_extract(data, '$.session.id') = ? AND json_extract(data, '$.cli') = ?"
        return next(iter(self._select(condition, session, cli)), None)

    def is_named_anywhere(self, name: str) -> bool:
        return bool(self._execute("SELECT 1 FROM workers WHERE name = ?", (name,)).fetchone())

    def names(self, project: Path) -> list[str]:
        """Of the project's workers and of the lanes, less the removed ones."""
        query = (
            "SELECT name FROM workers WHERE (project = ? OR conversation IS NULL) AND NOT removed"
        )
        return [name for [name] in self._execute(query, (str(project),))]

    def lanes(self) -> list[Worker]:
        return self._select("conversation IS NULL AND NOT removed ORDER BY name")

    def never_run(self, project: Path) -> list[Worker]:
        """Of the project's workers and the lanes."""
        condition = (
            "(project = ? OR conversation IS NULL) AND NOT removed"
            " AND NOT EXISTS (SELECT 1 FROM runs WHERE worker = id) ORDER BY name"
        )
        return self._select(condition, str(project))

    def latest(
        self,
        *,
        project: Path | None = None,
        conversation: str | None = None,
        removed: bool = False,
        limit: int = -1,
    ) -> list[Worker]:
        """The most recently used first."""
        given = {"project": project and str(project), "conversation": conversation}
        wanted = {"removed": removed, **{key: value for key, value in given.items() if value}}
        condition = " AND ".join(f"{column} = ?" for column in wanted)
        return self._select(f"{condition} ORDER BY touched DESC LIMIT ?", *wanted.values(), limit)

    def compared(self, project: Path, comparison: str) -> list[Worker]:
        condition = "project = ? AND json_extract(data, '$.comparison') = ? ORDER BY id"
        return self._select(condition, str(project), comparison)

    def removed_before(self, moment: float) -> list[Worker]:
        return self._select("removed AND touched < ?", moment)

    def _select(self, condition: str, *values: object) -> list[Worker]:
        query = f"SELECT json_set(data, '$.id', id) FROM workers WHERE {condition}"
        return [Worker.model_validate_json(data) for [data] in self._execute(query, values)]


def _row(worker: Worker) -> tuple[object, ...]:
    data = worker.model_dump_json(exclude_defaults=True, exclude={"id"})
    return str(worker.project), worker.name, worker.conversation, worker.removed, data
