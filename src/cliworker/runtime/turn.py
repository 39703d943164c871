"""One prompt's way to the CLI, on a warm connection or a new one."""

from contextlib import suppress

import anyio

from cliworker.adapter.failure import CliFailure
from cliworker.adapter.jsonrpc import RpcError
from cliworker.adapter.launch import Launch, Settings
from cliworker.adapter.turn import Outcome, Prompt
from cliworker.model.run import Run
from cliworker.model.worker import Session, Worker
from cliworker.process.tree import Survivor
from cliworker.runtime.approvals import Approver
from cliworker.runtime.clis import Cli
from cliworker.runtime.clock import Clock
from cliworker.runtime.connections import Connection
from cliworker.runtime.parts import Parts
from cliworker.runtime.policy import Policy
from cliworker.runtime.recorder import Recorder, update_session
from cliworker.runtime.transcript import Transcript
from cliworker.store.api import StoreError

_LATE_TEXT_SECONDS = 0.5
_QUIET_SECONDS = 0.1


class Turn:
    def __init__(
        self,
        run: Run,
        cli: Cli,
        parts: Parts,
        transcript: Transcript,
        clock: Clock,
        approver: Approver,
    ) -> None:
        self._run = run
        self._cli = cli
        self._parts = parts
        self._transcript = transcript
        self._clock = clock
        self._approver = approver
        self._connection: Connection | None = None
        self._recorder: Recorder | None = None
        self._prompted = self._ended_well = False
        self.was_sent = False

    async def take(
        self, worker: Worker, settings: Settings, account: str | None, prompt: Prompt
    ) -> Outcome:
        """Raises `CliFailure` or `StoreError`. Call `finish` afterwards, whatever happens."""
        connection = await self._connection_for(worker.session, settings, account)
        policy = Policy(settings, self._cli.adapter.project_files)
        self._recorder = connection.launch.report = Recorder(
            self._run,
            connection,
            self._parts,
            self._transcript,
            self._clock,
            self._approver,
            policy,
        )
        self._recorder.running_on()
        try:
            with connection.launch.guard():
                outcome = await self._converse(connection, prompt)
        except (CliFailure, StoreError):
            raise
        except RpcError as error:
            raise CliFailure("cli-error", f"The CLI answered: {error.message}") from error
        except Exception as error:
            message = f"The CLI sent something that its adapter cannot follow: {error!r}."
            raise CliFailure("protocol", message) from error
        finally:
            self._prompted = False
            self._recorder.end_turn()
        self._ended_well = True
        return outcome

    async def steer(self, prompt: Prompt) -> bool:
        if not (self._prompted and self._connection and self._connection.session):
            return False
        with suppress(CliFailure, RpcError), self._connection.launch.guard():
            return await self._connection.session.steer(prompt)
        return False

    def cancel(self) -> bool:
        """Ask the CLI to end its turn. False if it is not in one."""
        if not (
            self._prompted and self._connection and self._connection.session and self._recorder
        ):
            return False
        self._recorder.in_turn = False
        try:
            self._connection.launch.start_soon(self._connection.session.cancel)
        except CliFailure:
            return False
        return True

    async def finish(self, *, interrupted: bool) -> list[Survivor]:
        """Keep the process warm, or end it. Either way, no command of the turn still runs."""
        connection, self._connection = self._connection, None
        if connection is None:
            return []
        if self._ended_well and not interrupted and self._can_stay(connection):
            self._parts.warm.keep(self._run.worker_id, connection)
            return []
        return await connection.launch.close()

    def _can_stay(self, connection: Connection) -> bool:
        launch, session = connection.launch, connection.session
        if not (session and session.keep_warm and launch.alive):
            return False
        return not launch.has_strays()

    async def _connection_for(
        self, session: Session, settings: Settings, account: str | None
    ) -> Connection:
        self._connection = warm = await self._parts.warm.take(self._run.worker_id)
        if warm is not None:
            if session.prompted and warm.serves(settings, account):
                return warm
            await warm.launch.close()
        launch = Launch(
            settings,
            self._parts.trees,
            self._parts.tasks,
            session=session.branch_from or self._run.session,
            fork=session.branch_from is not None,
        )
        self._connection = Connection(launch, account)
        return self._connection

    async def _converse(self, connection: Connection, prompt: Prompt) -> Outcome:
        if connection.session is None:
            connection.session = await self._cli.adapter.connect(connection.launch)
        update_session(self._parts, self._run.worker_id, prompted=True)
        self._prompted = self.was_sent = True
        outcome = await connection.session.turn(prompt)
        self._prompted = False
        if not (outcome.reply or self._transcript.has_text.is_set() or self._run.denials):
            await self._await_late_text()
        return outcome

    async def _await_late_text(self) -> None:
        """Some CLIs signal the end a moment before they send the answer."""
        with anyio.move_on_after(_LATE_TEXT_SECONDS):
            await self._transcript.has_text.wait()
            while self._clock.silence < _QUIET_SECONDS:
                await anyio.sleep(_QUIET_SECONDS)
