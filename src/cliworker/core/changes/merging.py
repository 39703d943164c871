"""Applying and discarding a private copy's work."""

import os
import time
from pathlib import Path

import anyio
from anyio import to_thread

from cliworker.core.changes.writes import Written, check_may_write
from cliworker.host import Host
from cliworker.model.caller import Caller
from cliworker.model.change import Change, Merge
from cliworker.model.errors import Refused
from cliworker.model.worker import Copy, Worker
from cliworker.workspace.api import Workspaces


async def apply(host: Host, caller: Caller, worker: Worker, *, wait: bool = False) -> Written:
    copy = _copy_of(worker)
    check_may_write(host, caller, worker.project, wait=wait)
    lock = host.parts.scheduler.writing(worker.project, f"an apply of {worker.name}")
    async with host.runtime.reserve(worker, "an apply"), lock:
        with anyio.CancelScope(shield=True):
            changes, merge = await to_thread.run_sync(
                _merge, host.parts.workspaces, worker, copy, caller.environment
            )
            if merge is not None:
                host.store.records("merge", Merge).put(f"{worker.id}@{merge.at}", merge)
    return Written(worker=worker.name, subject="its work", changes=changes)


async def discard(host: Host, caller: Caller, worker: Worker) -> None:
    copy = _copy_of(worker)
    if caller.read_only:
        raise Refused("This harness is in plan or read-only mode, so no work can be deleted.")
    async with host.runtime.reserve(worker, "a discard"):
        with anyio.CancelScope(shield=True):
            await to_thread.run_sync(host.parts.workspaces.discard, copy.name)
            host.runtime.update(worker.id, isolated=copy.model_copy(update={"discarded": True}))


def _copy_of(worker: Worker) -> Copy:
    if worker.isolated is None:
        undo = f"`cliworker undo {worker.name}` takes its changes back."
        raise Refused(f"{worker.name} has no private copy: it works in the project itself. {undo}")
    if worker.isolated.discarded:
        raise Refused(f"The private copy of {worker.name} was discarded.")
    return worker.isolated


def _merge(
    workspaces: Workspaces, worker: Worker, copy: Copy, environment: dict[str, str]
) -> tuple[list[Change], Merge | None]:
    project = worker.project
    before = workspaces.snapshot(project, environment).tree
    changes = workspaces.apply(copy.name, environment)
    after = workspaces.snapshot(project, environment).tree
    if not (changes and before and after):
        return changes, None
    places = (copy.original / change.path for change in changes)
    paths = [Path(os.path.normpath(place)).relative_to(project).as_posix() for place in places]
    return changes, Merge(
        worker=worker.id, directory=project, before=before, after=after, paths=paths, at=time.time()
    )
