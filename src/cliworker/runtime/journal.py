"""A run's events on their way to disk."""

import time
from collections import defaultdict
from collections.abc import Iterator
from copy import copy

import anyio

from cliworker.model.event import Event, EventKind, Step
from cliworker.model.run import Result, Run
from cliworker.runtime.parts import Parts
from cliworker.runtime.secrets import Redactor

_FLUSH_SECONDS = 0.04
_EVENT_CHARS = 32 * 1024


class Journal:
    """Joins streamed pieces, and writes a batch at a time: a chunk costs one list append."""

    def __init__(self, run: Run, redact: Redactor, parts: Parts) -> None:
        self._run = run
        self._redact = redact
        self._parts = parts
        # One for each kind, since noise may come between the two halves of a key.
        self._redactors: dict[EventKind, Redactor] = defaultdict(lambda: copy(redact))
        self._unwritten: list[Event] = []
        self._pieces: list[str] = []
        self._pieces_kind: EventKind = "text"
        self._flush_is_due = False
        self.entries = 0
        """A stream counts as one, until something else comes between its pieces."""

    def stream(self, kind: EventKind, piece: str) -> None:
        if kind != self._pieces_kind:
            self._join_pieces()
            self._pieces_kind = kind
            self.entries += 1
        self._pieces.append(piece)
        if not self._flush_is_due:
            self._flush_soon()

    def add(self, kind: EventKind, text: str | None = None, *, step: Step | None = None) -> None:
        self._join_pieces()
        self.entries += 1
        self._unwritten.append(self.event(kind, text and self._redact(text), step=step))
        if not self._flush_is_due:
            self._flush_soon()

    def flush(self) -> None:
        """On `StoreError` the events are kept for the next try."""
        self._join_pieces()
        if self._unwritten:
            self._parts.store.events.append(self._run.worker_id, self._unwritten)
            self._unwritten = []
            self._parts.signals.fire(self._run.worker_id)

    def event(
        self,
        kind: EventKind,
        text: str | None = None,
        *,
        step: Step | None = None,
        result: Result | None = None,
    ) -> Event:
        at = round(time.time(), 3)
        return Event(
            seq=0, run=self._run.run, at=at, kind=kind, text=text, step=step, result=result
        )

    def _join_pieces(self) -> None:
        if self._pieces:
            text = self._redactors[self._pieces_kind].streamed("".join(self._pieces))
            self._pieces = []
            self._unwritten += (self.event(self._pieces_kind, part) for part in _parts(text))

    def _flush_soon(self) -> None:
        self._flush_is_due = True
        self._parts.tasks.start_soon(self._flush_later)

    async def _flush_later(self) -> None:
        await anyio.sleep(_FLUSH_SECONDS)
        await self._parts.writer.insist(self.flush)
        self._flush_is_due = False


def _parts(text: str) -> Iterator[str]:
    return (text[start : start + _EVENT_CHARS] for start in range(0, len(text), _EVENT_CHARS))
