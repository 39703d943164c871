"""The table of events."""

import sqlite3
from collections.abc import Iterable, Iterator

from cliworker.model.event import Event
from cliworker.store.database import transaction

PAGE = 200
_PAGE_CHARS = 4_000_000


class Events:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def append(self, worker: int, events: Iterable[Event]) -> None:
        """Store the events, and number them."""
        with transaction(self._connection):
            rows = []
            for seq, event in enumerate(events, self.last_seq(worker) + 1):
                event.seq = seq
                rows.append((worker, seq, event.run, event.model_dump_json(exclude_defaults=True)))
            self._connection.executemany("INSERT INTO events VALUES (?, ?, ?, ?)", rows)

    def last_seq(self, worker: int) -> int:
        query = "SELECT coalesce(max(seq), 0) FROM events WHERE worker = ?"
        return int(self._connection.execute(query, (worker,)).fetchone()[0])

    def after(
        self, worker: int, seq: int, *, run: int | None = None, limit: int = PAGE
    ) -> list[Event]:
        """The next page, oldest first. Large events shorten it; only an empty page is the last."""
        if run is None:
            return self._page("worker = ? AND seq > ? ORDER BY seq", (worker, seq), limit)
        condition = "worker = ? AND run = ? AND seq > ? ORDER BY seq"
        return self._page(condition, (worker, run, seq), limit)

    def before(self, worker: int, seq: int, *, limit: int = PAGE) -> list[Event]:
        """The page that ends just before `seq`, oldest first."""
        return self._page("worker = ? AND seq < ? ORDER BY seq DESC", (worker, seq), limit)[::-1]

    def of_run(self, worker: int, run: int) -> Iterator[Event]:
        seq = 0
        while page := self.after(worker, seq, run=run):
            yield from page
            seq = page[-1].seq

    def _page(self, condition: str, values: tuple[int, ...], limit: int) -> list[Event]:
        query = f"SELECT data FROM events WHERE {condition} LIMIT ?"
        cursor = self._connection.execute(query, (*values, limit))
        events, size = [], 0
        for [data] in cursor:
            events.append(Event.model_validate_json(data))
            size += len(data)
            if size > _PAGE_CHARS:
                break
        cursor.close()
        return events
