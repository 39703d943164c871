"""Waiting for runs, so that nobody polls."""

from collections.abc import Collection

import anyio

from cliworker.host import Host
from cliworker.model.caller import Caller
from cliworker.model.errors import Refused
from cliworker.model.question import AnswerNeeded, Question
from cliworker.model.run import Run


def current_run(host: Host, worker: int, number: int | None = None) -> Run:
    run = host.runtime.run(worker, number)
    if run is None:
        name = host.store.workers.get(worker).name
        idle = f"{name} has not run yet. A follow-up gives it work."
        raise Refused(f"{name} has no run {number}." if number else idle)
    return run


def last_try(host: Host, worker: int, number: int | None) -> Run:
    """The run, or the one that its failed check was last handed to."""
    run = current_run(host, worker, number)
    while run.ended_at and run.retried_as:
        run = current_run(host, worker, run.retried_as)
    return run


def open_questions(host: Host, workers: Collection[int]) -> list[Question]:
    return [question for question in host.questions.open() if question.worker in workers]


def put_question(host: Host, caller: Caller, workers: Collection[int]) -> None:
    """Have the caller's person answer what one of these workers waits on, if there is a person."""
    for question in open_questions(host, workers) if caller.can_ask else ():
        if question.id not in caller.answers:
            raise AnswerNeeded(question)


async def wait_for_run(
    host: Host,
    caller: Caller,
    worker: int,
    number: int | None,
    *,
    seconds: float | None = None,
    until_question: bool,
) -> Run:
    """Wait for one run, or for all of the worker's. Its end, if it comes, counts as announced."""

    def is_over() -> bool:
        if until_question and open_questions(host, [worker]):
            return True
        if number is None:
            return not host.runtime.active(worker) or host.runtime.is_held(worker)
        return last_try(host, worker, number).ended_at is not None

    with host.inbox.expecting(caller.conversation, [worker]):
        if seconds != 0:
            with anyio.move_on_after(seconds):
                await host.runtime.until(is_over, worker)
        run = last_try(host, worker, number)
        host.inbox.delivered(caller.conversation, run.job)
    return run
