"""Notices on their way to conversations: each arrives once, however late."""

from collections.abc import AsyncGenerator, Collection, Iterator
from contextlib import contextmanager, suppress
from functools import partial

from cliworker.model.notice import Notice
from cliworker.runtime.signals import Signals
from cliworker.runtime.tasks import Tasks
from cliworker.runtime.writer import Writer
from cliworker.store.api import Store, StoreError

_AT_ONCE = 8


class Inbox:
    def __init__(self, store: Store, signals: Signals, writer: Writer, tasks: Tasks) -> None:
        self._notices = store.notices
        self._signals = signals
        self._writer = writer
        self._tasks = tasks
        self._handed_out: set[int] = set()
        self._heard: set[int] = set()
        """Acknowledged while the store could not be written."""
        self._expected: list[tuple[str, Collection[int]]] = []

    def post(self, notice: Notice) -> Notice:
        notice = self._notices.add(notice)
        self._signals.fire(notice.conversation)
        return notice

    def acknowledge(self, id: int) -> bool:
        """It never fails for the store's sake: by now the conversation may have the news."""
        if id in self._heard:
            return False
        try:
            return self._notices.delete(id)
        except StoreError:
            self._heard.add(id)
            self._tasks.start_soon(self._writer.insist, partial(self._notices.delete, id))
            return True

    def delivered(self, conversation: str, job: str) -> None:
        """A call has told the conversation what a notice would have."""
        with suppress(StoreError):  # Hearing it twice is better than a call that fails.
            for id in self._notices.of_job(conversation, job):
                self.acknowledge(id)

    def pending(self, conversation: str) -> list[Notice]:
        return [each for each in self._notices.pending(conversation) if each.id not in self._heard]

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
            for notice in self.pending(conversation)
            if notice.id not in self._handed_out and notice.worker not in held
        ]
