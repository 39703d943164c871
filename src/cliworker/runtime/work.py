"""What a run does once it is admitted: prepare, take the turn, measure, check."""

from collections.abc import Awaitable, Callable

import anyio
from anyio import to_thread

from cliworker.adapter.failure import CliFailure
from cliworker.adapter.turn import Outcome, Prompt
from cliworker.model.change import Check
from cliworker.model.question import Answer, Form
from cliworker.model.run import Run
from cliworker.model.worker import Worker
from cliworker.process.tree import Survivor
from cliworker.runtime import briefing, output, setting
from cliworker.runtime.approvals import Approver
from cliworker.runtime.checks import run_check
from cliworker.runtime.clis import Cli, inherited_environment
from cliworker.runtime.clock import Clock
from cliworker.runtime.journal import Journal
from cliworker.runtime.measure import measure_after, measure_before
from cliworker.runtime.order import Order
from cliworker.runtime.parts import Parts
from cliworker.runtime.secrets import Redactor
from cliworker.runtime.transcript import Transcript
from cliworker.runtime.turn import Turn
from cliworker.runtime.verdict import Stop, shortfall


class Work:
    def __init__(
        self,
        run: Run,
        order: Order,
        cli: Cli,
        parts: Parts,
        ask_person: Callable[[Form], Awaitable[Answer | None]],
    ) -> None:
        self._run = run
        self._order = order
        self._cli = cli
        self._parts = parts
        self._ask_person = ask_person
        self.redact = Redactor({**order.caller.environment, **cli.config.env})
        self.clock = Clock()
        self.journal = Journal(run, self.redact, parts)
        self.transcript = Transcript(self.journal, self.clock, self.redact)
        approver = Approver(run, parts, self.journal, self.transcript, self.redact, ask_person)
        self.turn = Turn(run, cli, parts, self.transcript, self.clock, approver)
        self.survivors: list[Survivor] = []

    async def perform(self, is_interrupted: Callable[[], bool]) -> CliFailure | Stop | None:
        """Returns or raises why the run must not count as completed."""
        worker = self._parts.store.workers.get(self._run.worker_id)
        try:
            outcome = await self._take_turn(worker)
        finally:
            with anyio.CancelScope(shield=True):
                self.survivors = await self.turn.finish(interrupted=is_interrupted())
                self.transcript.close_steps()
                self._run.reply = self.redact(self.transcript.text) or None
                environment = self._order.caller.environment
                await measure_after(self._run, worker, environment, self._parts.workspaces)
        if outcome.reply:
            self._run.reply = self.redact(outcome.reply)
        bad_output = await self._parse_output(outcome)
        if self._order.check and not is_interrupted():
            self._run.check = await self._run_command("check", self._order.check, worker)
        return shortfall(self._run, outcome, bad_output)

    async def _take_turn(self, worker: Worker) -> Outcome:
        run, order, cli, parts = self._run, self._order, self._cli, self._parts
        await self._prepare_copy(worker)
        settings = setting.settings_for(worker, cli, order, parts)
        run.skipped = setting.untrusted_files(worker, cli, settings)
        account = cli.account(settings.environment)
        setting.refuse_unagreed_credits(cli, order, account, parts)
        session = setting.session_for(worker, cli, order, account)
        if session != worker.session:
            worker = parts.store.workers.update(worker.id, session=session)
        run.session = session.id
        if run.access != "read":
            await measure_before(run, worker, order.caller.environment, parts.workspaces)
            parts.store.runs.save(run)
        standing = "" if session.briefed else briefing.standing_orders(worker)
        pictures = "\n".join(f"Image: {image.path}" for image in order.images)
        if packet := briefing.paragraphs(standing, briefing.enclosures(order), pictures):
            self.journal.add("packet", packet)
        prompt = Prompt(briefing.compose(standing, order), order.images)
        outcome = await self.turn.take(worker, settings, account, prompt)
        if outcome.reply and not self.transcript.has_text.is_set():
            self.transcript.add_text(outcome.reply)
        return outcome

    async def _prepare_copy(self, worker: Worker) -> None:
        setup = self._parts.config.last_good().for_project(worker.project).setup
        if not (setup and worker.isolated and not worker.isolated.prepared):
            return
        result = await self._run_command("setup", setup, worker)
        if not result.passed:
            message = f"The project's setup command failed in the copy: {result.output[-1000:]}"
            raise CliFailure("cli-error", message)
        mark, environment = self._parts.workspaces.mark_prepared, self._order.caller.environment
        await to_thread.run_sync(mark, worker.isolated.name, environment)
        prepared = worker.isolated.model_copy(update={"prepared": True})
        self._parts.store.workers.update(worker.id, isolated=prepared)

    async def _run_command(self, purpose: str, command: str, worker: Worker) -> Check:
        step = f"cliworker-{purpose}"
        self.transcript.update_step(step, kind="command", title=f"{purpose}: {command}")
        environment = setting.localized(inherited_environment(self._order.caller), worker)
        seconds = self._parts.config.last_good().check_timeout
        try:
            check = await run_check(
                command, worker.directory, environment, seconds, self._parts.trees
            )
        except BaseException:
            self.transcript.update_step(step, status="unknown")
            raise
        check.command, check.output = self.redact(command), self.redact(check.output)
        status = "done" if check.passed else "failed"
        self.transcript.update_step(step, status=status, output=check.output)
        return check

    async def _parse_output(self, outcome: Outcome) -> str | None:
        if self._order.schema is None:
            return None
        reply = self.redact(outcome.reply or self.transcript.last_message)
        try:
            self._run.output = await output.parse(
                reply, self._order.schema, self._parts.state, self._parts.trees
            )
        except output.BadOutput as error:
            return str(error)
        return None
