"""Background work, for a harness that lists it with a Stop button. A job is a worker's run."""

import re
from collections.abc import AsyncGenerator, Callable
from typing import Literal, TypeVar

from cliworker.core.waiting import last_try
from cliworker.extension import Job, Method
from cliworker.host import Host
from cliworker.model.base import Data
from cliworker.model.caller import Caller
from cliworker.model.errors import Refused
from cliworker.model.question import Question
from cliworker.model.run import Run
from cliworker.runtime.summary import end_notice
from cliworker.runtime.verdict import STOPPED_BY_MODEL, STOPPED_BY_PERSON

T = TypeVar("T")


class Progress(Data):
    state: Literal["running", "completed", "failed", "stopped"]
    detail: str
    """A few words of our own."""
    result: str | None = None
    """For the parent model, once the job has ended."""


async def _list(host: Host, caller: Caller) -> list[Job]:
    """The conversation's jobs that have not ended."""
    runs = (run for run in host.runtime.active() if run.conversation == caller.conversation)
    return [Job(id=run.job, label=run.worker) for run in runs]


async def _watch(host: Host, caller: Caller, id: str) -> AsyncGenerator[Progress, None]:
    """Its progress now and at each change. The last item is its end."""
    progress = None
    while progress is None or progress.state == "running":
        progress = await _changed(host, lambda: _progress(_find(host, id)), progress)
        yield progress


async def _stop(host: Host, caller: Caller, id: str) -> None:
    """Stop its worker. The conversation hears of it, unless its own model asked."""
    run = _find(host, id)
    if run.ended_at is not None:
        return
    if caller.actor == "person":
        await host.runtime.stop(run.worker_id, STOPPED_BY_PERSON)
        return
    if run.conversation != caller.conversation:
        raise Refused(f"{run.worker} belongs to another conversation.")
    with host.inbox.expecting(caller.conversation, [run.worker_id]):
        for stopped in await host.runtime.stop(run.worker_id, STOPPED_BY_MODEL):
            host.inbox.delivered(caller.conversation, stopped.job)


async def _questions(
    host: Host, caller: Caller, id: str | None = None
) -> AsyncGenerator[list[Question], None]:
    """The conversation's open questions, now and at each change. With `id`, only that one."""

    def still_open() -> list[Question]:
        return [
            each
            for each in host.questions.open()
            if (each.id == id if id else each.conversation == caller.conversation)
        ]

    questions = None
    while True:
        questions = await _changed(host, still_open, questions)
        yield questions


async def _changed(host: Host, read: Callable[[], T], last: T | None) -> T:
    await host.runtime.until(lambda: read() != last)
    return read()


def _find(host: Host, id: str) -> Run:
    numbers = re.fullmatch(r"([0-9]{1,15})\.([0-9]{1,15})", id)
    run = host.runtime.run(int(numbers[1]), int(numbers[2])) if numbers else None
    if run is None:
        raise Refused(f"There is no job {id!r}.")
    return last_try(host, run.worker_id, run.run)


def _progress(run: Run) -> Progress:
    if run.ended_at is None:
        return Progress(state="running", detail=run.state)
    detail, result = run.reason or "", end_notice(run).text
    if run.state in ("completed", "stopped"):
        return Progress(state=run.state, detail=detail, result=result)
    return Progress(state="failed", detail=f"{run.state} ({detail})", result=result)


METHODS = [
    Method("jobs.list", _list),
    Method("jobs.watch", _watch),
    Method("jobs.stop", _stop, for_models=True),
    Method("jobs.questions", _questions),
]
