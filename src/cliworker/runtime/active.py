"""The life of one run, from queued to its one end."""

import time
from collections.abc import Awaitable, Callable
from functools import partial

import anyio
import anyio.lowlevel

from cliworker import limits
from cliworker.adapter.failure import CliFailure
from cliworker.adapter.turn import Prompt
from cliworker.log import log
from cliworker.model.question import Answer, Form
from cliworker.model.run import Run
from cliworker.model.state import ActiveState
from cliworker.runtime import briefing
from cliworker.runtime.clis import Cli
from cliworker.runtime.ending import salvage, store_end
from cliworker.runtime.order import Order
from cliworker.runtime.parts import Parts
from cliworker.runtime.scheduler import Claim
from cliworker.runtime.signals import STATES
from cliworker.runtime.summary import waiting_notice
from cliworker.runtime.trees import name_survivors
from cliworker.runtime.verdict import Stop, local_time, pronounce
from cliworker.runtime.work import Work
from cliworker.store.api import StoreError
from cliworker.text import one_line

_CANCEL_GRACE_SECONDS = 0.4


class ActiveRun:
    def __init__(
        self,
        run: Run,
        order: Order,
        cli: Cli,
        parts: Parts,
        on_change: Callable[[Run], None],
    ) -> None:
        self.run = run
        self.order = order
        self.cli = cli
        self.held_until = order.not_before
        """It waits for a usage limit to reset; infinity if nobody knows when."""
        self.pronounced = anyio.Event()
        """Its processes are gone, and only storing its end remains."""
        self.ended = anyio.Event()
        self._parts = parts
        self._on_change = on_change
        self._work = (order.work or Work)(run, order, cli, parts, self._ask_person)
        self._claim = Claim(run.worker, wants_slot=True, on_wait=self._explain_wait)
        self._scope = anyio.CancelScope()
        self._interruption: CliFailure | Stop | None = None
        self._open_questions: set[str] = set()
        run.unsent = self._work.redact(order.prompt)

    @property
    def is_resuming(self) -> bool:
        """Its questions are settled, and it is about to leave `waiting`."""
        if self.run.state != "waiting" or (self._claim.wants_slot and not self._claim.has_slot):
            return False
        return not any(each.id in self._open_questions for each in self._parts.questions.open())

    def snapshot(self) -> Run:
        """The run as it stands. An end is shown only once it is on disk."""
        run = self.run
        if run.ended_at is not None:
            pending = {"state": "stopping", "reason": None, "ended_at": None}
            problem = self._parts.writer.problem or "it is being written"
            message = f"It has ended, but its end is not stored yet: {problem}."
            return run.model_copy(update={**pending, "message": message})
        if run.started_at is None:
            return run.model_copy()
        step = self._work.transcript.latest_step
        progress = {
            "seconds": round(time.time() - run.started_at, 1),
            "activity": step and f"{one_line(step.title, 80)} ({step.status})",
            "silent_seconds": round(self._work.clock.silence, 1),
        }
        return run.model_copy(update=progress)

    async def live(
        self, own_turn: Callable[[], Awaitable[object]], before_end: Callable[[], None]
    ) -> None:
        """Wait for its turn, do the work and store the end."""
        cause: CliFailure | Stop | None = None
        try:
            with self._scope:
                await own_turn()
                await self._await_admission()
                cause = await self._perform()
        except CliFailure as failure:
            cause = failure
        except StoreError as error:
            message = f"cliworker could not write to its store: {error}."
            cause = CliFailure("crashed", message, retryable=not self._work.turn.was_sent)
        except Exception as error:
            log().error("run failed", worker=self.run.worker_id, run=self.run.run, exc_info=True)
            cause = CliFailure("crashed", f"cliworker itself failed: {error!r}.")
        try:
            await self._end(self._interruption or cause, before_end)
        except Exception as error:
            log().error("end failed", worker=self.run.worker_id, run=self.run.run, exc_info=True)
            salvage(self.run, error)
            await self._parts.writer.insist(self._store_end)
        finally:
            self.pronounced.set()
            self._parts.scheduler.release(self._claim)

    def interrupt(self, cause: CliFailure | Stop) -> None:
        if self._interruption is not None or self.run.ended_at is not None:
            return
        self._interruption = cause
        self._set_state("stopping")
        if self._work.turn.cancel():
            self._scope.deadline = anyio.current_time() + _CANCEL_GRACE_SECONDS
        else:
            self._scope.cancel()
        self._withdraw_questions()

    async def steer(self, order: Order) -> bool:
        """Join the order to the running turn, if the CLI can."""
        prompt = Prompt(briefing.compose("", order), order.images)
        if self._interruption is not None or not await self._work.turn.steer(prompt):
            return False
        self._work.journal.add("prompt", order.prompt)
        if order.packet:
            self._work.journal.add("packet", order.packet)
        return True

    def hold(self, until: float | None) -> None:
        self.held_until = until
        self._parts.signals.fire(self.run.worker_id)

    async def _await_admission(self) -> None:
        while self.held_until is not None and (left := self.held_until - time.time()) > 0:
            known = left != float("inf")
            until = f"until {local_time(self.held_until)}" if known else "for a new follow-up"
            self._explain_wait(f"The usage limit is reached, so it waits {until}.")
            # A minute at a time: the sleeping clock stands still while a laptop is closed.
            with anyio.move_on_after(min(left, 60)):
                await self._parts.signals.next(self.run.worker_id).wait()
        self.held_until = None
        if self.run.access != "read" or self.order.check:  # A check may write too.
            self._claim.writes = self._parts.store.workers.get(self.run.worker_id).directory
        await self._parts.scheduler.acquire(self._claim)

    async def _perform(self) -> CliFailure | Stop | None:
        await anyio.lowlevel.checkpoint_if_cancelled()
        self.run.started_at = time.time()
        self._work.clock.start()
        self._record_prompt()
        self._work.journal.flush()
        self.run.state, self.run.message = "running", None
        self._parts.store.runs.save(self.run)  # Or, after a crash, it would pass for never sent.
        self._parts.signals.fire(STATES, self.run.worker_id)
        watchdog = anyio.CancelScope()
        self._parts.tasks.start_soon(self._watch_clock, watchdog)
        try:
            return await self._work.perform(lambda: self._interruption is not None)
        finally:
            watchdog.cancel()

    async def _watch_clock(self, scope: anyio.CancelScope) -> None:
        config = self._parts.config.last_good()
        timeout = self.order.timeout or config.run_timeout
        with scope:
            self.interrupt(await self._work.clock.expiry(timeout, config.stall_timeout))

    async def _end(self, cause: CliFailure | Stop | None, before_end: Callable[[], None]) -> None:
        run, work = self.run, self._work
        self._withdraw_questions()
        self._record_prompt()
        if isinstance(cause, CliFailure):
            cause.message = work.redact(cause.message)
        pronounce(run, cause)
        if work.survivors:
            locked = "could not be ended; the directory stays locked until it is gone."
            run.message = f"{run.message or ''} {name_survivors(work.survivors)} {locked}".strip()
        before_end()
        self.pronounced.set()
        await self._parts.writer.insist(work.journal.flush)
        await self._parts.writer.insist(self._store_end)
        if run.state not in ("completed", "stopped"):
            log().info("run fell short", worker=run.worker_id, run=run.run, reason=run.reason)

    def _store_end(self) -> None:
        was_heard = bool(self.run.reply or self._work.transcript.steps)
        store_end(self.run, self._parts, was_heard=was_heard)

    def _record_prompt(self) -> None:
        if self.run.unsent is not None:
            self._work.journal.add("prompt", self.run.unsent)
            self.run.unsent = None

    async def _ask_person(self, form: Form) -> Answer | None:
        """None if nobody is there, or nobody answers in time."""
        if not self.order.caller.can_ask or len(self._open_questions) >= limits.OPEN_QUESTIONS:
            return None
        run, parts, journal = self.run, self._parts, self._work.journal
        project = str(parts.store.workers.get(run.worker_id).project)
        journal.add("question", briefing.paragraphs(form.title, form.detail))
        parts.writer.attempt(journal.flush)  # What led up to the question is shown ahead of it.
        with parts.questions.during_turn(form, project, run.conversation, run.worker_id) as asked:
            self._open_questions.add(asked.id)
            try:
                self._begin_waiting(form)
                with anyio.move_on_after(parts.config.last_good().approval_timeout):
                    await parts.questions.settled(asked)
            finally:
                self._open_questions.discard(asked.id)
                parts.tasks.start_soon(self._end_waiting)
        journal.add("answer", ", ".join((asked.answer or {"": "No answer."}).values()))
        while run.state == "waiting" and not self._open_questions and run.ended_at is None:
            await parts.signals.next(run.worker_id).wait()
        return asked.answer

    def _begin_waiting(self, form: Form) -> None:
        if self.run.state not in ("running", "waiting"):
            return
        self._work.clock.pause()
        self._parts.scheduler.lend_slot(self._claim)
        action = one_line(form.detail, 200)
        self._set_state("waiting", f"{form.title}: {action}" if action else form.title)
        if not self._parts.writer.attempt(self._announce_waiting):
            self._parts.tasks.start_soon(self._parts.writer.insist, self._announce_waiting)
        self._on_change(self.run)

    def _announce_waiting(self) -> None:
        if self._open_questions and self.run.state == "waiting":
            self._parts.inbox.withdraw(self.run.conversation, self.run.job)
            self._parts.inbox.post(waiting_notice(self.run))

    async def _end_waiting(self) -> None:
        if self._open_questions or self.run.state != "waiting":
            return
        self._parts.inbox.withdraw(self.run.conversation, self.run.job)
        await self._parts.scheduler.regain_slot(self._claim)
        if self.run.state == "waiting" and not self._open_questions:
            self._work.clock.resume()
            self._set_state("running")

    def _withdraw_questions(self) -> None:
        for id in list(self._open_questions):
            self._parts.questions.settle(id, None)

    def _explain_wait(self, why: str) -> None:
        if self.run.message != why and self.run.state in ("queued", "waiting"):
            self.run.message = why
            self._parts.signals.fire(STATES, self.run.worker_id)

    def _set_state(self, state: ActiveState, message: str | None = None) -> None:
        self.run.state, self.run.message = state, message
        # After a crash, every active state ends the same way.
        self._parts.writer.attempt(partial(self._parts.store.runs.save, self.run))
        self._parts.signals.fire(STATES, self.run.worker_id)
