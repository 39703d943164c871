"""Following a worker in a terminal: live text, elapsed time, and approvals in place."""

import os
import sys
import threading
import time
from collections.abc import Callable, Iterable
from queue import Empty, SimpleQueue
from typing import Any

from cliworker.commands import gateway
from cliworker.commands.dialog import ask
from cliworker.commands.output import columns, duration, say, styled
from cliworker.commands.transcript import Transcript
from cliworker.text import one_line

_TICK_SECONDS = 1.0
_CLEAR_LINE = "\r\x1b[2K"


def follow(worker: str, *, run: int | None = None, raw: bool = False) -> None:
    hidden = ("prompt", "packet", "question") if run else ()
    view = _View(Transcript(raw=raw, hidden=hidden))
    view.watch(gateway.stream("events.watch", worker=worker, run=run))


class _SettledElsewhere(Exception):
    pass


def _unless_error(item: dict[str, Any] | Exception | None) -> dict[str, Any] | None:
    if isinstance(item, Exception):
        raise item
    return item


class _View:
    """The service's updates and the person's lines share one queue: neither blocks the other."""

    def __init__(self, transcript: Transcript) -> None:
        self._transcript = transcript
        self._inbox: SimpleQueue[dict[str, Any] | str | Exception | None] = SimpleQueue()
        self._deferred: list[dict[str, Any] | Exception | None] = []
        self._state: dict[str, Any] = {"active": [], "questions": []}
        self._state_at = time.monotonic()
        self._asked: set[str] = set()
        self._reading = self._has_footer = False

    def watch(self, updates: Iterable[dict[str, Any]]) -> None:
        def relay() -> None:
            for update in updates:
                self._inbox.put(update)
            self._inbox.put(None)

        self._in_background(relay)
        try:
            while (update := self._next_update()) is not None:
                self._show(update)
        finally:
            self._clear_footer()
            self._transcript.end_line()

    def _next_update(self) -> dict[str, Any] | None:
        if self._deferred:
            return _unless_error(self._deferred.pop(0))
        while True:
            try:
                item = self._inbox.get(timeout=_TICK_SECONDS)
            except Empty:
                self._draw_footer()
                continue
            if not isinstance(item, str):
                return _unless_error(item)
            self._reading = False

    def _show(self, update: dict[str, Any]) -> None:
        self._clear_footer()
        for event in update["events"]:
            self._transcript.show(event)
        sys.stdout.flush()
        self._state, self._state_at = update, time.monotonic()
        unasked = [each for each in update["questions"] if each["id"] not in self._asked]
        if unasked and gateway.at_terminal() and not (update["events"] or self._deferred):
            self._put(unasked[0])
        self._draw_footer()

    def _put(self, question: dict[str, Any]) -> None:
        self._asked.add(question["id"])
        self._transcript.end_line()
        try:
            answer = ask(question, lambda: self._read_line(question["id"]))
            gateway.call("questions.answer", id=question["id"], answer=answer)
        except _SettledElsewhere:
            say("\nThis was settled elsewhere.", "dim", sys.stderr)

    def _read_line(self, question: str) -> str:
        if not self._reading:
            self._reading = True
            # Unbuffered, so that a thread that is still reading cannot hold up the exit.
            self._in_background(lambda: self._inbox.put(os.read(0, 4096).decode(errors="replace")))
        while True:
            try:  # Without a timeout, Windows ignores Ctrl-C.
                item = self._inbox.get(timeout=_TICK_SECONDS)
            except Empty:
                continue
            if isinstance(item, str):
                self._reading = False
                return item
            self._deferred.append(item)
            if not isinstance(item, dict) or all(q["id"] != question for q in item["questions"]):
                raise _SettledElsewhere

    def _in_background(self, work: Callable[[], object]) -> None:
        def guarded() -> None:
            try:
                work()
            except Exception as error:
                self._inbox.put(error)

        threading.Thread(target=guarded, daemon=True).start()

    def _draw_footer(self) -> None:
        can_redraw = sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
        if not (can_redraw and self._state["active"]) or self._transcript.mid_line:
            return
        run = self._state["active"][0]
        elapsed = (
            None if run["seconds"] is None else run["seconds"] + time.monotonic() - self._state_at
        )
        facts = [f"{run['worker']} {run['state']}", duration(elapsed), run["message"]]
        footer = one_line(" · ".join(filter(None, facts)), columns() - 1)
        print(_CLEAR_LINE + styled(footer, "dim"), end="", flush=True)
        self._has_footer = True

    def _clear_footer(self) -> None:
        if self._has_footer:
            print(_CLEAR_LINE, end="", flush=True)
        self._has_footer = False
