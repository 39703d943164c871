"""Waking an idle session. While a turn runs, its notices stay with the service."""

from typing import Any

from . import hermes
from .client import Client, Receipts, ServiceError
from .service import Line, in_background


class Notices:
    def __init__(self, client: Client, harness: hermes.Hermes) -> None:
        self._client = client
        self._harness = harness
        self._watches: dict[str, Line] = {}
        self._announced: dict[str, list[tuple[dict[str, Any], Receipts]]] = {}
        """Each waits, unacknowledged, for the turn that it asked Hermes to start."""

    def watch(self, session: str) -> None:
        self.unwatch(session)
        if self._harness.screen(session) and hermes.can_wake():
            self._watches[session] = line = Line(self._client, passive=True)
            caller = hermes.caller(session)
            in_background(lambda: self._wake_once(session, caller, line))

    def unwatch(self, session: str) -> None:
        if line := self._watches.pop(session, None):
            line.close()

    def forget(self, session: str) -> None:
        self.unwatch(session)
        for _, receipts in self._announced.pop(session, []):
            receipts.withhold()

    def details(self, session: str, message: str) -> list[str]:
        """The rest of each notice that woke the session, for the turn that `message` begins."""
        texts = []
        for notice, receipts in self._announced.pop(session, []):
            said = notice["headline"] if notice["headline"] in message else ""
            texts.append(notice["text"].removeprefix(said).strip())
            receipts.give()
        return texts

    def _wake_once(self, session: str, caller: dict[str, Any], line: Line) -> None:
        """One notice starts a turn, and the others wait for its end."""
        for notice in line.follow(caller, "inbox.watch"):
            if line.closed.is_set() or not self._harness.screen(session):
                return
            if self._claim(caller, notice, receipts := Receipts()):
                self._announced.setdefault(session, []).append((notice, receipts))
                # Hermes takes this for typed text: it would expand an `@file:` in a reply.
                hermes.wake(session, notice["headline"])
                return
            receipts.withhold()

    def _claim(self, caller: dict[str, Any], notice: dict[str, Any], receipts: Receipts) -> bool:
        """False if it is no longer news. If the service is gone, the notice comes again."""
        params = {"caller": caller, "name": "inbox.acknowledge", "arguments": {"id": notice["id"]}}
        line = Line(self._client, passive=True)
        try:
            return bool(line.request("call", params, lambda: False, receipts))
        except ServiceError:
            return False
