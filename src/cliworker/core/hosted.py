"""A lane on another machine. Each run here mirrors one there, so it is a run like any other."""

import base64
import time
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from typing import Any, NoReturn

import anyio
from anyio.abc import TaskGroup

from cliworker.adapter.api import Adapter, Capabilities, Options
from cliworker.adapter.failure import CliFailure
from cliworker.adapter.launch import Launch
from cliworker.config.schema import CliConfig
from cliworker.core.hosts import FarHost, Place, find_place
from cliworker.core.packet import build_packet
from cliworker.core.requests import FollowUp
from cliworker.host import Host
from cliworker.model.caller import Caller
from cliworker.model.errors import Refused, Unreachable
from cliworker.model.event import Event
from cliworker.model.question import AnswerNeeded, Form, Question
from cliworker.model.run import Result
from cliworker.model.state import Reason
from cliworker.model.worker import Lane, Worker
from cliworker.runtime.briefing import paragraphs
from cliworker.runtime.clis import Cli
from cliworker.runtime.order import Order
from cliworker.runtime.verdict import Stop
from cliworker.runtime.work import Work

_STOP_SECONDS = 15
_PASSED_ON = {"model", "effort", "speed", "check", "retries", "output_schema", "new_session"}
_MIRRORED = ("packet", "text", "thought", "step", "denial", "note", "noise")
_FINDINGS = (
    *("reply", "output", "session", "model", "effort", "access", "auth", "usage", "check"),
    *("changes", "unmeasured", "denials", "allowed", "skipped"),
)


class _Elsewhere(Adapter):
    """Stands for the CLI there, which need not be installed here. That end checks what it takes."""

    name = title = "elsewhere"
    capabilities = Capabilities(images=True)

    async def connect(self, launch: Launch) -> NoReturn:
        raise CliFailure("cli-missing", "This CLI is on another machine.")


async def hosted_order(
    host: Host, caller: Caller, worker: Worker, lane: Lane, request: FollowUp
) -> tuple[Cli, Order]:
    """Attachments are read here, where the sender is."""
    place = find_place(host, lane.host or "")
    cli = Cli(worker.cli, _Elsewhere(Options()), CliConfig())
    packet = await build_packet(host, caller, cli, request)
    task = request.model_dump(include={*_PASSED_ON, "timeout"}, by_alias=True)
    task |= {"worker": lane.name_there, "prompt": paragraphs(request.prompt, packet.text)}
    return cli, Order(
        caller=caller,
        prompt=request.prompt,
        selection=worker.selection,
        packet=packet.text,
        images=packet.images,
        timeout=request.timeout,
        work=partial(_Mirror, place, task),
    )


class _Mirror(Work):
    def __init__(self, place: Place, task: dict[str, Any], *arguments: Any) -> None:
        super().__init__(*arguments)
        self._place = place
        self._task = task
        self._caller = self._order.caller.model_copy(update={"answers": []})
        self._far = FarHost(place, self._caller, self._note_from_thread)
        self._token = anyio.lowlevel.current_token()
        self._asking: dict[str, anyio.CancelScope] = {}
        self._reply: list[str] = []
        self._stopping = anyio.Event()
        self._cause: CliFailure | Stop | None = None

    async def perform(self, is_interrupted: Callable[[], bool]) -> CliFailure | Stop | None:
        self.clock.commands.add("elsewhere")  # Only that end can tell a stall from a slow link.
        attending, over = anyio.CancelScope(shield=True), anyio.Event()
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(self._attend, attending, over)
            try:
                await over.wait()
            finally:  # If we were interrupted, that end is stopped, and has time to report.
                self._stopping.set()
                attending.deadline = anyio.current_time() + _STOP_SECONDS
        return self._cause

    async def _attend(self, scope: anyio.CancelScope, over: anyio.Event) -> None:
        with scope, closing(self._far):
            try:
                number = await self._send()
                await self._follow(number)
                wanted = {"worker": self._task["worker"], "run": number}
                self._take(Result(**await self._far.call(self._caller, "runs.status", **wanted)))
            except Unreachable as error:
                reason: Reason = "service-died" if self._far.was_reached else "cli-missing"
                self._cause = CliFailure(reason, str(error))
            except Refused as refusal:
                self._cause = CliFailure("cli-error", str(refusal))
        if scope.cancelled_caught:
            self._run.unmeasured.append(f"{self._place.name} did not answer: it may go on there.")
        self._run.reply = self._run.reply or "".join(self._reply) or None
        over.set()

    async def _send(self) -> int:
        """The number of the run there. A consent that it needs is asked for here."""
        if self._order.packet:
            self.journal.add("packet", self._order.packet)
        task = {**self._task, "uploads": await anyio.to_thread.run_sync(self._uploads)}
        while True:
            try:
                sent = await self._far.call(self._caller, "runs.followup", **task)
                return int(sent["result"]["run"])
            except AnswerNeeded as needed:
                await self._put(needed.question)
                self._caller.answers.append(needed.question.id)

    def _uploads(self) -> list[dict[str, str]]:
        return [
            {"name": image.path.name, "data": base64.b64encode(image.path.read_bytes()).decode()}
            for image in self._order.images
        ]

    async def _follow(self, number: int) -> None:
        failure, wanted = None, {"worker": self._task["worker"], "run": number}
        async with anyio.create_task_group() as helpers:
            helpers.start_soon(self._pass_on_stop)
            try:
                async for update in self._far.stream(self._caller, "events.watch", **wanted):
                    for event in update["events"]:
                        self._record(Event(**event))
                    self._keep_asking([Question(**each) for each in update["questions"]], helpers)
            except Refused as refusal:
                failure = refusal  # Raised outside the group, so that it is not wrapped in one.
            helpers.cancel_scope.cancel()
        if failure:
            raise failure

    async def _pass_on_stop(self) -> None:
        await self._stopping.wait()
        with suppress(Refused):
            await self._far.call(self._caller, "runs.stop", worker=self._task["worker"])

    def _record(self, event: Event) -> None:
        if event.step:
            event.step.id = f"{event.run}.{event.step.id}"  # Its retries there are one run here.
            self.transcript.latest_step = event.step
        if event.kind == "text":
            self._reply.append(event.text or "")
        if event.kind in _MIRRORED:
            self.journal.add(event.kind, event.text, step=event.step)
        self.clock.last_sign = time.monotonic()

    def _keep_asking(self, questions: list[Question], helpers: TaskGroup) -> None:
        """Ask here what is open there, and withdraw what was settled there."""

        async def ask(question: Question, scope: anyio.CancelScope) -> None:
            with scope, suppress(Refused):
                await self._put(question)

        for id in self._asking.keys() - {question.id for question in questions}:
            self._asking.pop(id).cancel()
        for question in questions:
            if self._caller.can_ask and question.id not in self._asking:
                self._asking[question.id] = scope = anyio.CancelScope()
                helpers.start_soon(ask, question, scope)

    async def _put(self, question: Question) -> None:
        answer = await self._ask_person(Form(**question.model_dump(include=set(Form.model_fields))))
        person = self._caller.model_copy(update={"actor": "person"})
        await self._far.call(person, "questions.answer", id=question.id, answer=answer)

    def _take(self, result: Result) -> None:
        for key in _FINDINGS:
            setattr(self._run, key, getattr(result, key))
        self._run.artifacts = [f"{self._place.address}:{path}" for path in result.artifacts]
        message = result.message or ""
        if result.reason:
            facts: dict[str, Any] = {"retryable": result.retryable, "resets_at": result.resets_at}
            self._cause = CliFailure(result.reason, message, **facts)
        elif result.state != "completed":
            self._cause = Stop(message)

    def _note_from_thread(self, message: str) -> None:
        anyio.from_thread.run_sync(self.journal.add, "note", message, token=self._token)
