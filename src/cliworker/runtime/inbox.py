"""Notices on their way to conversations: each arrives once, however late."""

from collections.abc import AsyncGenerator, Collection, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import partial

from cliworker.model.notice import Notice
from cliworker.runtime.signals import Signals
from cliworker.runtime.tasks import Tasks
from cliworker.runtime.writer import Writer
from cliworker.store.api import Store, StoreError

_AT_ONCE = 8


class Lease:
    """The notices that one answer tells of, while it is on its way to the conversation."""

    def __init__(self) -> None:
        self.conversations: dict[int, str] = {}
        """By the notice's id."""
        self.has_arrived = False


_LEASE: ContextVar[Lease | None] = ContextVar("lease", default=None)


class Inbox:
    def __init__(self, store: Store, signals: Signals, writer: Writer, tasks: Tasks) -> None:
        self._notices = store.notices
        self._signals = signals
        self._writer = writer
        self._tasks = tasks
        self._watches: dict[int, object] = {}
        """Which watch each notice was handed to."""
        self._leases: set[Lease] = set()
        self._heard: set[int] = set()
        """Acknowledged while the store could not be written."""
        self._expected: list[tuple[str, Collection[int]]] = []

    def post(self, notice: Notice) -> Notice:
        notice = self._notices.add(notice)
        self._signals.fire(notice.conversation)
        return notice

    def withdraw(self, conversation: str, job: str) -> None:
        for id in self._of_job(conversation, job):
            self._delete(id)

    @contextmanager
    def lease(self) -> Iterator[Lease]:
        """What the block delivers is only set aside. Unless it has arrived, it comes again."""
        lease = Lease()
        self._leases.add(lease)
        token = _LEASE.set(lease)
        try:
            yield lease
        finally:
            _LEASE.reset(token)
            self._leases.remove(lease)
            for id, conversation in lease.conversations.items():
                self._watches.pop(id, None)
                if lease.has_arrived:
                    self._delete(id)
                self._signals.fire(conversation, lease)

    async def leases_ended(self) -> None:
        while lease := next((each for each in self._leases if each.conversations), None):
            await self._signals.next(lease).wait()

    def acknowledge(self, id: int) -> bool:
        """False if the conversation has heard it, or is about to."""
        conversation = self._notices.conversation_of(id)
        if conversation is None or not self._is_news(id):
            return False
        self._deliver(id, conversation)
        return True

    def delivered(self, conversation: str, job: str) -> None:
        """A call tells the conversation what a notice would have."""
        for id in self._of_job(conversation, job):
            self._deliver(id, conversation)

    def pending(self, conversation: str) -> list[Notice]:
        return [each for each in self._notices.pending(conversation) if self._is_news(each.id)]

    def take(self, conversation: str, *, held_too: bool = False) -> list[Notice]:
        """A few notices to deliver now. `held_too` is for the call that was expecting them."""
        notices = self._deliverable(conversation, held_too)[:_AT_ONCE]
        for notice in notices:
            self._deliver(notice.id, conversation)
        return notices

    async def watch(self, conversation: str) -> AsyncGenerator[Notice, None]:
        """A notice that is not acknowledged before the watch ends goes to the next reader."""
        me = object()
        try:
            while True:
                wakeup = self._signals.next(conversation)
                while notices := self._deliverable(conversation):
                    self._watches[notices[0].id] = me
                    yield notices[0]
                await wakeup.wait()
        finally:
            self._watches = {id: watch for id, watch in self._watches.items() if watch is not me}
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
            if notice.id not in self._watches and notice.worker not in held
        ]

    def _is_news(self, id: int) -> bool:
        return id not in self._heard and not any(id in each.conversations for each in self._leases)

    def _of_job(self, conversation: str, job: str) -> list[int]:
        with suppress(StoreError):  # Hearing it twice is better than a call that fails.
            return self._notices.of_job(conversation, job)
        return []

    def _deliver(self, id: int, conversation: str) -> None:
        lease = _LEASE.get()
        # A task that a call began inherits that call's lease, and may outlast it.
        if lease is not None and lease in self._leases:
            lease.conversations[id] = conversation
        else:
            self._delete(id)

    def _delete(self, id: int) -> None:
        """It never fails for the store's sake: by now the conversation may have the news."""
        if id in self._heard:
            return
        try:
            self._notices.delete(id)
        except StoreError:
            self._heard.add(id)
            self._tasks.start_soon(self._writer.insist, partial(self._notices.delete, id))
