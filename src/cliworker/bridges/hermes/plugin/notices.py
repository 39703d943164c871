"""Waking an idle session. While a turn runs, its notices stay with the service."""

from typing import Any

from . import hermes
from .client import Client, ServiceError
from .service import Line, in_background


class Notices:
    def __init__(self, client: Client, harness: hermes.Hermes) -> None:
        self._client = client
        self._harness = harness
        self._watches: dict[str, Line] = {}
        self._announced: dict[str, list[dict[str, Any]]] = {}

    def watch(self, session: str) -> None:
        self.unwatch(session)
        if self._harness.screen(session) and hermes.can_wake():
            self._watches[session] = line = Line(self._client, passive=True)
            caller = hermes.caller(session)
            in_background(lambda: self._wake_once(session, caller, line))

    def unwatch(self, session: str) -> None:
        if line := self._watches.pop(session, None):
            line.close()

    def details(self, session: str, message: str) -> list[str]:
        """The rest of each notice that woke the session, for the turn that `message` begins."""
        return [
            notice["text"].removeprefix(notice["headline"]).strip()
            if notice["headline"] in message
            else notice["text"]
            for notice in self._announced.pop(session, [])
        ]

    def _wake_once(self, session: str, caller: dict[str, Any], line: Line) -> None:
        """One notice starts a turn, and the others wait for its end."""
        for notice in line.follow(caller, "inbox.watch"):
            if line.closed.is_set() or not self._harness.screen(session):
                return
            if self._claim(caller, notice):
                self._announced.setdefault(session, []).append(notice)
                # Hermes takes this for typed text: it would expand an `@file:` in a reply.
                hermes.wake(session, notice["headline"])
                return

    def _claim(self, caller: dict[str, Any], notice: dict[str, Any]) -> bool:
        """False if it is no longer news. If the service is gone, the notice comes again."""
        params = {"caller": caller, "name": "inbox.acknowledge", "arguments": {"id": notice["id"]}}
        try:
            return bool(Line(self._client, passive=True).request("call", params, lambda: False))
        except ServiceError:
            return False
