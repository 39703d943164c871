"""The same task on several CLIs, each in a private copy."""

import secrets
from collections.abc import AsyncGenerator
from typing import Any

import anyio
from anyio import to_thread
from pydantic import Field

from cliworker.core.reach import find_cli
from cliworker.core.requests import Start, Task
from cliworker.core.start import Plan, plan_start, start
from cliworker.extension import Method
from cliworker.host import Host
from cliworker.model.caller import Caller
from cliworker.model.errors import Refused
from cliworker.model.selection import Access
from cliworker.model.worker import Worker


class Comparison(Task):
    clis: list[str] = Field(min_length=2, max_length=16)
    access: Access | None = None
    role: str | None = None


async def _start(host: Host, caller: Caller, request: Comparison) -> dict[str, Any]:
    """A CLI that cannot start is listed in `refused`, and does not spoil the others."""
    for name in request.clis:
        find_cli(host, name)
    task = {key: value for key, value in request if key != "clis"}
    plans: list[Plan] = []
    refused: dict[str, str] = {}
    for name in request.clis:
        try:
            entry = Start.model_construct(**task, cli=name, isolate=True)
            plans.append(await plan_start(host, caller, entry))
        except Refused as refusal:
            refused[name] = str(refusal)
    comparison, workers = secrets.token_hex(4), []
    for plan in plans:
        try:
            workers.append((await start(host, plan, comparison)).worker)
        except Refused as refusal:
            refused[plan.cli.name] = str(refusal)
    if not workers:
        raise Refused(" ".join(dict.fromkeys(refused.values())))
    return {"comparison": comparison, "workers": workers, "refused": refused}


async def _watch(
    host: Host, caller: Caller, comparison: str
) -> AsyncGenerator[dict[str, Any], None]:
    """Each entrant's result as it changes. In the last, `changes` covers its retries too."""
    workers = host.store.workers.compared(caller.project, comparison)
    if caller.actor != "person":
        workers = [worker for worker in workers if worker.conversation == caller.conversation]
    if not workers:
        raise Refused(f"There is no comparison {comparison!r} in {caller.project}.")
    ids = [worker.id for worker in workers]
    while any(map(host.runtime.active, ids)):
        wakeup = host.parts.signals.next()
        results = [run.result() for id in ids if (run := host.runtime.run(id))]
        questions = [each for each in host.questions.open() if each.worker in ids]
        yield {"results": results, "questions": questions}
        with anyio.move_on_after(1):  # Steps and elapsed time move on without a signal.
            await wakeup.wait()
    yield {"results": [await _total(host, caller, worker) for worker in workers], "questions": []}


async def _total(host: Host, caller: Caller, worker: Worker) -> object:
    runs = host.store.runs.of(worker.id)
    result, copy = runs[-1].result(), host.store.workers.get(worker.id).isolated
    host.inbox.delivered(caller.conversation, runs[-1].job)
    if len(runs) > 1:
        result.seconds = round(sum(run.seconds or 0 for run in runs), 3)
        for figure in ("input_tokens", "cached_tokens", "output_tokens", "cost_usd"):
            figures = [getattr(run.usage, figure) for run in runs]
            setattr(result.usage, figure, None if None in figures else sum(figures))
        if copy and not copy.discarded:
            unapplied = host.parts.workspaces.unapplied
            result.changes = await to_thread.run_sync(unapplied, copy.name, caller.environment)
    return result


METHODS = [
    Method("comparisons.start", _start, for_models=True),
    Method("comparisons.watch", _watch, for_models=True),
]
