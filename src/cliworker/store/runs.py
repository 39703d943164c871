"""The table of runs."""

import sqlite3

from cliworker.model.run import Run

# A run is reported under its worker's present name.
_SELECT = "SELECT name, runs.data FROM runs JOIN workers ON id = worker WHERE "


class Runs:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._execute = connection.execute

    def next_number(self, worker: int) -> int:
        query = "SELECT coalesce(max(number), 0) + 1 FROM runs WHERE worker = ?"
        return int(self._execute(query, (worker,)).fetchone()[0])

    def save(self, run: Run) -> None:
        self._execute(
            "INSERT INTO runs VALUES (?, ?, ?, ?) ON CONFLICT (worker, number)"
            " DO UPDATE SET ended = excluded.ended, data = excluded.data",
            (run.worker_id, run.run, run.ended_at, run.model_dump_json(exclude_defaults=True)),
        )

    def get(self, worker: int, number: int) -> Run | None:
        return next(iter(self._select("worker = ? AND number = ?", worker, number)), None)

    def latest(self, worker: int) -> Run | None:
        return next(iter(self._select("worker = ? ORDER BY number DESC LIMIT 1", worker)), None)

    def of(self, worker: int) -> list[Run]:
        return self._select("worker = ? ORDER BY number", worker)

    def unended(self) -> list[Run]:
        return self._select("ended IS NULL ORDER BY worker, number")

    def ended_since(self, moment: float) -> list[Run]:
        return self._select("ended >= ?", moment)

    def _select(self, condition: str, *values: object) -> list[Run]:
        runs = []
        for name, data in self._execute(_SELECT + condition, values):
            run = Run.model_validate_json(data)
            run.worker = name
            runs.append(run)
        return runs
