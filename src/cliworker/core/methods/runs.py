"""Starting, following up, reporting and stopping."""

from typing import Any

import anyio.lowlevel

from cliworker.core.followup import follow_up
from cliworker.core.reach import find_worker
from cliworker.core.requests import FollowUp, Start
from cliworker.core.start import plan_start, start
from cliworker.core.stopping import stop
from cliworker.core.waiting import put_question, wait_for_run
from cliworker.extension import Method
from cliworker.host import Host
from cliworker.model.caller import Caller
from cliworker.model.run import Result
from cliworker.runtime.quotas import Reading

_BETWEEN_PAUSES = 500


async def _start(host: Host, caller: Caller, request: Start) -> Result:
    run = await start(host, await plan_start(host, caller, request))
    return run.result()


async def _followup(host: Host, caller: Caller, request: FollowUp) -> dict[str, Any]:
    sent = await follow_up(host, caller, request)
    return {"result": sent.run.result(), "delivery": sent.delivery}


async def _status(
    host: Host, caller: Caller, worker: str, run: int | None = None, wait: bool = False
) -> Result:
    """With `wait`: for that run or for all, putting their questions to a person who is there."""
    id = find_worker(host, caller, worker, removed=True).id
    seconds = None if wait else 0
    found = await wait_for_run(
        host, caller, id, run, seconds=seconds, until_question=caller.can_ask
    )
    if wait:
        put_question(host, caller, [id])
    return found.result()


async def _list(
    host: Host, caller: Caller, everywhere: bool = False, wait: bool = False
) -> list[Result]:
    """Each worker's run in progress, or its latest; the most recently used last."""
    is_model = caller.actor != "person"
    project = None if everywhere and not is_model else caller.project
    conversation = caller.conversation if is_model else None
    ids = host.store.overview.search(project=project, conversation=conversation)
    for id in {run.worker_id for run in host.runtime.active() if wait}.intersection(ids):
        await wait_for_run(host, caller, id, None, until_question=caller.can_ask)
        put_question(host, caller, [id])
    results = []
    for number, id in enumerate(reversed(ids), 1):
        if run := host.runtime.run(id):
            results.append(run.result())
        if number % _BETWEEN_PAUSES == 0:
            await anyio.lowlevel.checkpoint()  # A long list must not hold up the workers.
    return results


async def _stop(host: Host, caller: Caller, worker: str) -> dict[str, Any]:
    found = find_worker(host, caller, worker)
    stopped = await stop(host, caller, found)
    run = stopped[0] if stopped else host.runtime.run(found.id)
    return {"result": run and run.result(), "stopped": len(stopped)}


async def _quotas(host: Host, caller: Caller) -> dict[str, Reading]:
    """The last unexpired reading of each CLI that reports one."""
    readings = host.parts.quotas.all()
    return {cli: each for cli, each in readings.items() if each.quota.windows or each.quota.credits}


METHODS = [
    Method("runs.start", _start, for_models=True),
    Method("runs.followup", _followup, for_models=True),
    Method("runs.status", _status, for_models=True),
    Method("runs.list", _list, for_models=True),
    Method("runs.stop", _stop, for_models=True),
    Method("quotas.list", _quotas, for_models=True),
]
