"""The panel's live list of workers. It carries no reply, and costs no more than the rows shown."""

import time
from collections.abc import AsyncGenerator
from functools import partial
from typing import Any, Literal

import anyio
from pydantic import Field

from cliworker.core.reach import find_worker
from cliworker.extension import Method
from cliworker.host import Host
from cliworker.model.base import Data
from cliworker.model.caller import Caller
from cliworker.model.question import Question
from cliworker.model.run import Run
from cliworker.model.state import State

_PAUSE_SECONDS = 0.15
"""Between two looks, so that a burst of changes costs one."""
_PAUSE_PER_WORK = 10
"""A look that had to search every worker is followed by a longer pause."""

_STATES: dict[str, tuple[State, ...]] = {
    "waiting": ("waiting",),
    "running": ("queued", "running", "stopping"),
    "done": ("completed",),
    "unfinished": ("incomplete", "failed", "blocked", "interrupted", "stopped"),
}


class Query(Data):
    scope: Literal["conversation", "project", "all"] = "project"
    search: str = Field(default="", max_length=200)
    filter: Literal["all", "waiting", "running", "done", "unfinished"] = "all"
    trash: bool = False
    limit: int = Field(default=100, ge=1)
    """Of idle workers. Busy ones and lanes are always listed."""
    opened: int | None = None
    """A worker to report with its comparison, whatever the other keys leave out."""


async def _watch(host: Host, caller: Caller, request: Query) -> AsyncGenerator[Any, None]:
    """The whole overview, whenever any of it has changed."""
    sent = None
    while True:
        wakeup, began = host.parts.signals.next(), time.thread_time()
        overview = _overview(host, caller, request)
        pause = max(_PAUSE_SECONDS, _PAUSE_PER_WORK * (time.thread_time() - began))
        if overview != sent:
            yield (sent := overview)
        await anyio.sleep(pause)
        await wakeup.wait()


async def _worker(host: Host, caller: Caller, worker: str) -> dict[str, Any]:
    id = find_worker(host, caller, worker, removed=True).id
    return _row(host, id, next(iter(host.runtime.active(id)), None))


def _overview(host: Host, caller: Caller, query: Query) -> dict[str, Any]:
    active = {run.worker_id: run for run in reversed(host.runtime.active())}
    listed, more = _search(host, caller, query, active)
    return {
        "project": caller.project,
        "workers": [_row(host, id, active.get(id)) for id in listed],
        "more": more,
        "opened": [_row(host, id, active.get(id)) for id in _opened(host, query.opened)],
        "questions": [each for each in host.questions.open() if _in_scope(each, caller, query)],
        "quotas": {cli: reading.quota for cli, reading in host.parts.quotas.all().items()},
        "clis": {
            name: {"title": cli.title, "steering": cli.adapter.capabilities.steering}
            for name, cli in host.clis.usable().items()
        },
    }


def _search(
    host: Host, caller: Caller, query: Query, active: dict[int, Run]
) -> tuple[list[int], bool]:
    """The workers to list, and whether the limit left any out."""
    search = partial(
        host.store.overview.search,
        project=caller.project if query.scope == "project" else None,
        conversation=caller.conversation if query.scope == "conversation" else None,
        removed=query.trash,
        words=query.search.split(),
    )
    states = _STATES.get(query.filter)
    busy = [id for id, run in active.items() if states is None or run.state in states]
    lanes = [lane.id for lane in host.store.workers.lanes() if states is None]
    listed = search(among=[*busy, *lanes], limit=-1)
    if query.filter in ("waiting", "running"):
        return listed, False
    found = search(states=states, limit=query.limit + len(listed) + 1)
    idle = [id for id in found if id not in active and id not in lanes]
    return listed + idle[: query.limit], len(idle) > query.limit


def _opened(host: Host, id: int | None) -> list[int]:
    try:
        worker = None if id is None else host.store.workers.get(id)
    except ValueError:  # It has since been deleted for good.
        return []
    if worker is None or worker.comparison is None:
        return [worker.id] if worker else []
    return [each.id for each in host.store.workers.compared(worker.project, worker.comparison)]


def _row(host: Host, id: int, active: Run | None) -> dict[str, Any]:
    worker, run = host.store.workers.get(id), active or host.store.overview.latest_run(id)
    row = worker.model_dump(exclude={"session", "role", "conversation", "created"})
    if run is None:
        return {**row, "run": None}
    facts = run.model_dump(include={"run", "state", "reason", "model", "effort", "started_at"})
    # The panel counts a busy run's time itself, so that the passing of time sends nothing.
    seconds = None if active else run.seconds
    files = None if run.changes is None else len(run.changes)
    return {**row, "run": {**facts, "seconds": seconds, "files": files}}


def _in_scope(question: Question, caller: Caller, query: Query) -> bool:
    if query.scope == "conversation":
        return question.conversation == caller.conversation
    return query.scope == "all" or question.project == str(caller.project)


METHODS = [Method("overview.watch", _watch), Method("overview.worker", _worker)]
