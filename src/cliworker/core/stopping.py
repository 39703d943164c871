"""Stopping a worker on a caller's word."""

from cliworker.host import Host
from cliworker.model.caller import Caller
from cliworker.model.errors import Refused
from cliworker.model.run import Run
from cliworker.model.worker import Worker
from cliworker.runtime.verdict import STOPPED_BY_MODEL, STOPPED_BY_PERSON


async def stop(host: Host, caller: Caller, worker: Worker) -> list[Run]:
    """The runs that were stopped. A conversation hears of it, unless its own model asked."""
    if caller.actor == "person":
        return await host.runtime.stop(worker.id, STOPPED_BY_PERSON)
    # A lane serves every conversation, and a model stops only its own jobs there.
    only = caller.conversation if worker.lane else None
    with host.inbox.expecting(caller.conversation, [worker.id]):
        stopped = await host.runtime.stop(worker.id, STOPPED_BY_MODEL, only)
        for run in stopped:
            host.inbox.delivered(caller.conversation, run.job)
    if only and not stopped and host.runtime.active(worker.id):
        raise Refused(f"{worker.name} is at work for another conversation, so it was not stopped.")
    return stopped
