"""Reading a worker's events. Readers follow a cursor in the store, so none can slow a worker."""

from collections.abc import AsyncGenerator
from typing import Any, Literal

import anyio.lowlevel

from cliworker.core.reach import find_worker
from cliworker.core.waiting import open_questions
from cliworker.extension import Method
from cliworker.host import Host
from cliworker.model.caller import Caller
from cliworker.model.event import Event
from cliworker.model.run import Run


async def _page(
    host: Host, caller: Caller, worker: str, before: int | None = None
) -> list[dict[str, Any]]:
    """Up to 200 events that come just before `before`; by default the last ones."""
    id = find_worker(host, caller, worker, removed=True).id
    events = host.store.events
    return _plain(events.before(id, events.last_seq(id) + 1 if before is None else before))


async def _watch(
    host: Host,
    caller: Caller,
    worker: str,
    after: int = 0,
    run: int | None = None,
    until: Literal["now", "idle", "closed"] = "idle",
) -> AsyncGenerator[dict[str, Any], None]:
    """Batches of `events`, each with the `active` runs and their open `questions`.

    With `run`, only that run's events and those of its retries, until the last of them ends.
    """
    id = find_worker(host, caller, worker, removed=True).id
    while True:
        wakeup = host.parts.signals.next(id)
        events, active = host.store.events.after(id, after, run=run), host.runtime.active(id)
        after = events[-1].seq if events else after
        yield {
            "events": _plain(events),
            "active": [{**dict(each.result()), "prompt": each.unsent} for each in active],
            "questions": open_questions(host, [id]),
        }
        if events:
            await anyio.lowlevel.checkpoint()
        elif run is not None and not _has(active, run):
            ended = host.runtime.run(id, run)
            if (run := ended.retried_as if ended else None) is None:
                return
        elif until == "now" or (until == "idle" and not active):
            return
        else:
            await wakeup.wait()


def _has(runs: list[Run], number: int) -> bool:
    return any(run.run == number for run in runs)


def _plain(events: list[Event]) -> list[dict[str, Any]]:
    return [{key: value for key, value in event if value is not None} for event in events]


METHODS = [
    Method("events.page", _page, for_models=True),
    Method("events.watch", _watch, for_models=True),
]
