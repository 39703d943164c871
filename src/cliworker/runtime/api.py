"""WorkerRuntime: the queue of each worker's runs."""

import time
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

import anyio

from cliworker import limits
from cliworker.adapter.failure import CliFailure
from cliworker.log import log
from cliworker.model.errors import Refused
from cliworker.model.event import Event
from cliworker.model.run import Run
from cliworker.model.worker import Worker
from cliworker.runtime.active import ActiveRun
from cliworker.runtime.clis import Cli
from cliworker.runtime.order import Order
from cliworker.runtime.parts import Parts
from cliworker.runtime.signals import STATES
from cliworker.runtime.verdict import Stop
from cliworker.store.api import StoreError

T = TypeVar("T")

_STORE_PATIENCE_SECONDS = 5


class WorkerRuntime:
    """Whoever calls it has already checked that the caller may do what it asks."""

    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._queues: dict[int, list[ActiveRun]] = {}
        self._reserved: dict[int, str] = {}
        self._paused_clis: dict[str, str] = {}
        self._closing = False
        self.observers: list[Callable[[Run, Order], None]] = []
        """Told of each run that has ended, or has begun to wait on the person."""

    @property
    def busy(self) -> bool:
        return bool(self._queues or self._reserved or self._paused_clis)

    def active(self, worker: int | None = None) -> list[Run]:
        """The runs that have not ended; each worker's in order."""
        queues = self._queues.values() if worker is None else [self._queues.get(worker, [])]
        return [each.snapshot() for queue in queues for each in queue]

    def run(self, worker: int, number: int | None = None) -> Run | None:
        """By default the one in progress, else the latest."""
        for each in self._queues.get(worker, ()):
            if number in (None, each.run.run):
                return each.snapshot()
        runs = self._parts.store.runs
        return runs.latest(worker) if number is None else runs.get(worker, number)

    def is_held(self, worker: int) -> bool:
        """Its next run waits for a usage limit to reset."""
        return worker in self._queues and self._queues[worker][0].held_until is not None

    async def answers_taken_up(self) -> None:
        """Until each run that was just answered has left `waiting`, or has to wait for a slot."""
        await self.until(lambda: not any(queue[0].is_resuming for queue in self._queues.values()))

    def add(self, worker: Worker, history: Iterable[Event] = ()) -> Worker:
        """Store a new worker that has no run yet."""
        store = self._parts.store
        with store.transaction():
            worker = store.workers.add(worker)
            store.events.append(worker.id, history)
        self._parts.signals.fire(STATES)
        return worker

    def start(self, worker: Worker, cli: Cli, order: Order) -> Run:
        """Store a new worker with its first run."""
        self._refuse_if_unable(cli, [])
        with self._parts.store.transaction():
            worker = self._parts.store.workers.add(worker)
            first = self._accept(worker, cli, order)
        return self._enqueue(first)

    def follow_up(self, worker: Worker, cli: Cli, order: Order, **changes: Any) -> Run:
        """The `changes` to the worker are stored with the run, so that a refusal leaves neither."""
        queue = self._queues.get(worker.id, [])
        if holder := self._reserved.get(worker.id):
            raise Refused(f"{worker.name} is held by {holder}. Try again when that has ended.")
        self._refuse_if_unable(cli, queue)
        with self._parts.store.transaction():
            accepted = self._accept(worker, cli, order)
            if changes:
                self._parts.store.workers.update(worker.id, **changes)
        if order.not_before is None:
            for each in queue:
                each.hold(None)
        return self._enqueue(accepted)

    async def steer(self, worker: int, order: Order) -> Run | None:
        """The run that the order joined; None if it has to be a run of its own."""
        queue = self._queues.get(worker)
        if not queue or order.selection != (current := queue[0]).order.selection:
            return None
        return current.snapshot() if await current.steer(order) else None

    async def stop(
        self, worker: int, cause: Stop | CliFailure, conversation: str | None = None
    ) -> list[Run]:
        """End its runs, or one conversation's. Returns them once their processes are gone."""
        queue = [
            each
            for each in self._queues.get(worker, ())
            if conversation in (None, each.run.conversation)
        ]
        for each in queue:
            each.interrupt(cause)
        await _ends_of(queue)
        await self._parts.warm.close(worker)
        return [each.run if each.ended.is_set() else each.snapshot() for each in queue]

    async def close(self, cause: Callable[[Run], Stop | CliFailure]) -> None:
        """Accept nothing more, and end every run and process."""
        self._closing = True
        runs = [each for queue in self._queues.values() for each in queue]
        for each in runs:
            each.interrupt(cause(each.run))
        await _ends_of(runs)
        await self._parts.warm.close_all()

    async def until(self, condition: Callable[[], T | None], topic: object = STATES) -> T:
        """Wait for a true value. `topic` may be a worker's id, to hear only of that worker."""
        while True:
            wakeup = self._parts.signals.next(topic)
            if value := condition():
                return value
            await wakeup.wait()

    @asynccontextmanager
    async def reserve(self, worker: Worker, holder: str) -> AsyncIterator[None]:
        """Keep an idle worker from running, with no process of ours in its session."""
        if worker.id in self._queues:
            raise Refused(f"{worker.name} is busy. Wait for it, or stop it first.")
        if other := self._reserved.get(worker.id):
            raise Refused(f"{worker.name} is held by {other}. Try again when that has ended.")
        self._reserved[worker.id] = holder
        try:
            await self._parts.warm.close(worker.id)
            yield
        finally:
            del self._reserved[worker.id]
            self._parts.signals.fire(STATES, worker.id)

    def running_on(self, cli: str) -> list[str]:
        """The names of the CLI's busy workers."""
        return [queue[0].run.worker for queue in self._queues.values() if queue[0].run.cli == cli]

    @asynccontextmanager
    async def pause_cli(self, cli: str, why: str) -> AsyncIterator[None]:
        """Wait until the CLI's workers are idle, end its warm processes, and start none."""
        if other := self._paused_clis.get(cli):
            raise Refused(f"{cli} is in the middle of {other}. Try again when that has ended.")
        self._paused_clis[cli] = why
        try:
            await self.until(lambda: not self.running_on(cli))
            warm, workers = self._parts.warm, self._parts.store.workers
            await warm.close(*(id for id in warm.workers() if workers.get(id).cli == cli))
            yield
        finally:
            del self._paused_clis[cli]
            self._parts.signals.fire(STATES)

    def update(self, id: int, /, **changes: Any) -> Worker:
        """Change a worker. Its active runs follow it to a new name or conversation."""
        worker = self._parts.store.workers.update(id, **changes)
        for each in self._queues.get(id, ()):
            each.run.worker = worker.name
            each.run.conversation = changes.get("conversation") or each.run.conversation
        self._parts.signals.fire(STATES, id)
        return worker

    def _refuse_if_unable(self, cli: Cli, queue: list[ActiveRun]) -> None:
        if why := self._paused_clis.get(cli.name):
            raise Refused(
                f"{cli.title} starts nothing during {why}. Try again when that has ended."
            )
        if self._closing:
            raise Refused("The service is stopping. Try again in a moment.")
        if len(queue) > limits.QUEUED_PER_WORKER:
            raise Refused(
                f"A worker queues {limits.QUEUED_PER_WORKER} runs at most. Wait for some."
            )
        if sum(map(len, self._queues.values())) >= limits.ACTIVE_RUNS:
            raise Refused(f"{limits.ACTIVE_RUNS} runs are active, the limit. Wait for some.")

    def _accept(self, worker: Worker, cli: Cli, order: Order) -> ActiveRun:
        """From here on the run exists, and will have exactly one end."""
        runs, selection = self._parts.store.runs, order.selection
        run = Run(
            worker=worker.name,
            worker_id=worker.id,
            cli=worker.cli,
            run=runs.next_number(worker.id),
            conversation=order.caller.conversation,
            model=selection.model,
            effort=selection.effort,
            access=selection.access,
            queued_at=time.time(),
        )
        accepted = ActiveRun(run, order, cli, self._parts, partial(self._tell, order=order))
        runs.save(run)
        return accepted

    def _enqueue(self, accepted: ActiveRun, position: int | None = None) -> Run:
        queue = self._queues.setdefault(accepted.run.worker_id, [])
        queue.insert(len(queue) if position is None else position, accepted)
        if queue[0] is not accepted:
            accepted.run.message = "Waits for the worker's earlier runs."
        self._parts.tasks.start_soon(self._live, accepted, queue)
        self._parts.signals.fire(STATES, accepted.run.worker_id)
        return accepted.snapshot()

    async def _live(self, active: ActiveRun, queue: list[ActiveRun]) -> None:
        worker = active.run.worker_id
        try:
            await active.live(
                own_turn=partial(self.until, lambda: queue[0] is active, (worker, "queue")),
                before_end=partial(self._plan_after, active, queue),
            )
        finally:
            queue.remove(active)
            if not queue:
                del self._queues[worker]
            active.ended.set()
            self._parts.signals.fire(STATES, worker, (worker, "queue"))
        self._tell(active.run, active.order)

    def _plan_after(self, active: ActiveRun, queue: list[ActiveRun]) -> None:
        run, order = active.run, active.order
        if run.reason == "quota":
            for later in queue[1:]:
                later.hold(run.resets_at or float("inf"))
        if run.reason == "check-failed" and run.check and order.retries and not self._closing:
            prompt = (
                f"The check `{run.check.command}` failed after your work. Find the cause and fix "
                f"it, without weakening the check. Its output ends:\n\n{run.check.output}"
            )
            again = replace(
                order,
                prompt=prompt,
                packet="",
                images=(),
                new_session=False,
                retries=order.retries - 1,
            )
            try:
                retry = self._accept(
                    self._parts.store.workers.get(run.worker_id), active.cli, again
                )
            except StoreError:
                return
            retry.run.conversation = run.conversation  # The worker may have changed hands.
            run.retried_as = self._enqueue(retry, position=1).run
            run.message = f"The check failed, and was handed back as run {run.retried_as}."

    def _tell(self, run: Run, order: Order) -> None:
        for observer in self.observers:
            try:
                observer(run, order)
            except Exception:
                log().error("an observer failed", exc_info=True)


async def _ends_of(runs: list[ActiveRun]) -> None:
    """Wait until their processes are gone, but not for good on a store that cannot be written."""
    for each in runs:
        await each.pronounced.wait()
    with anyio.move_on_after(_STORE_PATIENCE_SECONDS):
        for each in runs:
            await each.ended.wait()
