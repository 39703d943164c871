"""Notices on their way to conversations: each arrives once, however late."""

from collections.abc import AsyncGenerator, Collection, Iterator
from contextlib import contextmanager

from cliworker.model.notice import Notice
from cliworker.runtime.signals import Signals
from cliworker.store.api import Store

_AT_ONCE = 8


class Inbox:
    def __init__(self, store: Store, signals: Signals) -> None:
        self._notices = store.notices
        self._signals = signals
        self._handed_out: set[int] = set()
        self._expected: list[tuple[str, Collection[int]]] = []

    def post(self, notice: Notice) -> Notice:
        notice = self._notices.add(notice)
        self._signals.fire(notice.conversation)
        return notice

    def acknowledge(self, id: int) -> bool:
        return self._notices.delete(id)

    def delivered(self, conversation: str, job: str) -> None:
        """A call has told the conversation what a notice would have."""
        self._notices.delete_for_job(conversation, job)

    def take(self, conversation: str, *, held_too: bool = False) -> list[Notice]:
        """A few notices to deliver now. `held_too` is for the call that was expecting them."""
        notices = self._deliverable(conversation, held_too)[:_AT_ONCE]
        for notice in notices:
            self.acknowledge(notice.id)
        return notices

    async def watch(self, conversation: str) -> AsyncGenerator[Notice, None]:
        """A notice that is not acknowledged before the watch ends goes to the next reader."""
        mine: set[int] = set()
        try:
            while True:
                wakeup = self._signals.next(conversation)
                while notices := self._deliverable(conversation):
                    mine.add(notices[0].id)
                    self._handed_out.add(notices[0].id)
                    yield notices[0]
                await wakeup.wait()
        finally:
            self._handed_out -= mine
            self._signals.fire(conversation)

    @contextmanager
    def expecting(self, conversation: str, workers: Collection[int]) -> Iterator[None]:
        """Hold back these workers' notices while a call waits to deliver the news itself."""
        self._expected.append((conversation, workers))
        try:
            yield
        finally:
            self._expected.remove((conversation, workers))
            self._signals.fire(conversation)

    def _deliverable(self, conversation: str, held_too: bool = False) -> list[Notice]:
        expected = () if held_too else self._expected
        held = {id for whose, ids in expected if whose == conversation for id in ids}
        return [
            notice
            for notice in self._notices.pending(conversation)
            if notice.id not in self._handed_out and notice.worker not in held
        ]
