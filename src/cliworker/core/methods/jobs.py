"""Background work, for a harness that lists it with a Stop button. A job is a worker's run."""

import re
from collections.abc import AsyncGenerator, Callable
from typing import Literal, TypeVar

from cliworker.core.stopping import stop
from cliworker.core.waiting import last_try
from cliworker.extension import Job, Method
from cliworker.host import Host
from cliworker.model.base import Data
from cliworker.model.caller import Caller
from cliworker.model.errors import Refused
from cliworker.model.question import Question
from cliworker.model.run import Run
from cliworker.runtime.summary import end_notice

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
    """Stop its worker."""
    run = _find(host, id)
    if caller.actor != "person" and run.conversation != caller.conversation:
        raise Refused(f"{run.worker} belongs to another conversation.")
    if run.ended_at is None:
        await stop(host, caller, host.store.workers.get(run.worker_id))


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
