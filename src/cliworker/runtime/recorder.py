"""The reporter that an adapter is given during a run."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import anyio

from cliworker.adapter.failure import CliFailure
from cliworker.adapter.turn import Approval, Reporter
from cliworker.model.account import Quota
from cliworker.model.event import StepKind, StepStatus
from cliworker.model.question import Answer, Field
from cliworker.model.run import Auth, Run, Usage
from cliworker.runtime.approvals import Approver
from cliworker.runtime.clock import Clock
from cliworker.runtime.connections import Connection
from cliworker.runtime.parts import Parts
from cliworker.runtime.policy import Policy
from cliworker.runtime.transcript import Transcript
from cliworker.store.api import StoreError


class Recorder(Reporter):
    """After its turn it still keeps late output, but changes no result and grants nothing."""

    def __init__(
        self,
        run: Run,
        connection: Connection,
        parts: Parts,
        transcript: Transcript,
        clock: Clock,
        approver: Approver,
        policy: Policy,
    ) -> None:
        self._run = run
        self._connection = connection
        self._parts = parts
        self._transcript = transcript
        self._clock = clock
        self._approver = approver
        self._policy = policy
        reading = parts.quotas.of(run.cli, connection.account)
        self._credits_before = reading.quota.credits if reading else None
        self._asking: set[anyio.CancelScope] = set()
        self.in_turn = True

    def end_turn(self) -> None:
        """What the CLI still asks dies with the turn, though the run may go on to its check."""
        self.in_turn = False
        for scope in self._asking:
            scope.cancel()

    def session(self, id: str) -> None:
        run, launch, id = self._run, self._connection.launch, self._transcript.name(id)
        if not self.in_turn or id == run.session:
            return
        if run.session is not None:
            message = f"The CLI answered in session {id}, not in the worker's own, {run.session}."
            failure = CliFailure("session-lost", message)
            launch.fail(failure)
            raise failure
        run.session = id
        with suppress(StoreError), self._parts.store.transaction():  # The run's end saves it too.
            self._parts.store.runs.save(run)
            update_session(self._parts, run.worker_id, id=id, branch_from=None)

    def running_on(
        self, *, model: str | None = None, effort: str | None = None, auth: Auth | None = None
    ) -> None:
        # A warm process says these once, so the connection remembers them for later runs.
        known, name = self._connection, self._transcript.name
        known.model = name(model) if model else known.model
        known.effort = name(effort) if effort else known.effort
        known.auth = auth or known.auth
        if self.in_turn:
            run = self._run
            run.model, run.effort = known.model or run.model, known.effort or run.effort
            run.auth = known.auth

    def text(self, piece: str, message: str | None = None) -> None:
        self._transcript.add_text(piece, message)

    def thought(self, piece: str) -> None:
        self._transcript.add_thought(piece)

    def step(
        self,
        id: str,
        *,
        kind: StepKind | None = None,
        title: str | None = None,
        status: StepStatus | None = None,
        paths: Sequence[str] | None = None,
        output: str | None = None,
    ) -> None:
        step = self._transcript.update_step(
            id, kind=kind, title=title, status=status, paths=paths, output=output
        )
        if status == "denied":
            self.denial(step.title, id)

    def denial(self, action: str, step: str | None = None) -> None:
        self._approver.deny(action, "policy", step)

    def usage(self, usage: Usage) -> None:
        if self.in_turn:
            self._run.usage = self._run.usage.model_copy(update=usage.model_dump(exclude_none=True))

    def quota(self, quota: Quota) -> None:
        self._parts.quotas.note(self._run.cli, self._connection.account, quota)
        before, now = self._credits_before, quota.credits
        if before is not None and now is not None and now <= before:
            self.usage(Usage(credits=round(before - now, 6)))

    def alive(self) -> None:
        self._clock.last_sign = time.monotonic()

    def note(self, text: str) -> None:
        self._transcript.add_note(text)

    def noise(self, text: str) -> None:
        self._transcript.add_noise(text)

    async def approve(self, approval: Approval) -> bool:
        with self._until_turn_ends():
            granted = self.in_turn and await self._approver.approve(approval, self._policy)
            return granted and self.in_turn
        return False

    async def ask(self, title: str, fields: Sequence[Field]) -> Answer | None:
        with self._until_turn_ends():
            return await self._approver.ask(title, fields) if self.in_turn else None
        return None

    @contextmanager
    def _until_turn_ends(self) -> Iterator[None]:
        with anyio.CancelScope() as scope:
            self._asking.add(scope)
            try:
                yield
            finally:
                self._asking.remove(scope)


def update_session(parts: Parts, worker: int, **changes: Any) -> None:
    session = parts.store.workers.get(worker).session
    if (updated := session.model_copy(update=changes)) != session:
        parts.store.workers.update(worker, session=updated)
