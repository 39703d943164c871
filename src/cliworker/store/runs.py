"""The table of runs."""

import sqlite3

from cliworker.model.run import Run, Tally

# Not simply the highest number: a failed check's retry goes ahead of what was queued.
IS_LATEST = (
    "worker = {0} AND number = (SELECT number FROM runs WHERE worker = {0}"
    " ORDER BY ended IS NOT NULL, ended DESC, number DESC LIMIT 1)"
)
# A run is reported under its worker's present name.
_SELECT = "SELECT name, runs.data FROM runs JOIN workers ON id = worker WHERE "
_TALLY_BY_ROLE = """
SELECT json_extract(workers.data, '$.role.name') AS role,
    json_extract(workers.data, '$.cli') AS cli,
    count(*), sum(json_extract(runs.data, '$.state') = 'completed'),
    count(json_extract(runs.data, '$.check')), total(json_extract(runs.data, '$.check.passed'))
FROM workers CROSS JOIN runs ON id = worker
WHERE role IS NOT NULL AND ended IS NOT NULL AND json_extract(runs.data, '$.started_at') IS NOT NULL
GROUP BY role, cli
"""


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
        return next(iter(self._select(IS_LATEST.format("?"), worker, worker)), None)

    def of(self, worker: int) -> list[Run]:
        return self._select("worker = ? ORDER BY number", worker)

    def unended(self) -> list[Run]:
        return self._select("ended IS NULL ORDER BY worker, number")

    def ended_since(self, moment: float) -> list[Run]:
        """Without their replies, which together might not fit in memory."""
        query = "SELECT json_remove(data, '$.reply', '$.output') FROM runs WHERE ended >= ?"
        return [Run.model_validate_json(data) for [data] in self._execute(query, (moment,))]

    def tally_by_role(self) -> dict[str, dict[str, Tally]]:
        """By role and CLI, of the runs that began and have ended."""
        tallies: dict[str, dict[str, Tally]] = {}
        for role, cli, runs, completed, checks, passed in self._execute(_TALLY_BY_ROLE):
            tally = Tally(runs=runs, completed=completed, checks=checks, checks_passed=passed)
            tallies.setdefault(role, {})[cli] = tally
        return tallies

    def _select(self, condition: str, *values: object) -> list[Run]:
        runs = []
        for name, data in self._execute(_SELECT + condition, values):
            run = Run.model_validate_json(data)
            run.worker = name
            runs.append(run)
        return runs
