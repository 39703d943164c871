"""Renaming, removing and restoring workers."""

from cliworker.core import names
from cliworker.core.reach import find_worker, is_within_reach
from cliworker.extension import Method
from cliworker.host import Host
from cliworker.model.caller import Caller
from cliworker.model.errors import Refused
from cliworker.model.worker import Worker
from cliworker.text import one_line


async def _rename(
    host: Host, caller: Caller, worker: str, name: str | None = None, title: str | None = None
) -> Worker:
    found = find_worker(host, caller, worker)
    if name not in (None, found.name):
        names.check_free(host, caller.project, name)
        if found.lane:
            names.check_free_everywhere(host, name)
    title = found.title if title is None else one_line(title, 200)
    return host.runtime.update(found.id, name=name or found.name, title=title)


async def remove_worker(host: Host, caller: Caller, worker: str) -> Worker:
    """Into the trash. Its history, its session and any private copy stay."""
    found = find_worker(host, caller, worker)
    async with host.runtime.reserve(found, "its removal"):
        host.store.notices.delete_for_worker(found.id)
        return host.runtime.update(found.id, removed=True)


async def _restore(host: Host, caller: Caller, worker: str) -> Worker:
    found = find_worker(host, caller, worker, removed=True)
    if not found.removed:
        raise Refused(f"{worker} is not in the trash.")
    return host.runtime.update(found.id, removed=False)


async def _never_run(host: Host, caller: Caller) -> list[str]:
    """New lanes, forks and adopted sessions, which have no result to be listed by."""
    workers = host.store.workers.never_run(caller.project)
    return [each.name for each in workers if is_within_reach(caller, each)]


METHODS = [
    Method("workers.never_run", _never_run, for_models=True),
    Method("workers.rename", _rename),
    Method("workers.remove", remove_worker),
    Method("workers.restore", _restore),
]
