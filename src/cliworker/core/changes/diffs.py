"""A run's changes, or a copy's unapplied work, file by file."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from anyio import to_thread

from cliworker.core.changes.attribution import named_by_steps
from cliworker.core.changes.undone import Undone
from cliworker.core.waiting import current_run
from cliworker.host import Host
from cliworker.model.base import Data
from cliworker.model.caller import Caller
from cliworker.model.change import Change
from cliworker.model.errors import Refused
from cliworker.model.run import Run
from cliworker.model.worker import Copy, Worker


class FileDiff(Change):
    text: str
    named: bool = True
    """False if no step of the worker named the file: someone else may have changed it."""
    undone: bool = False


class Diff(Data):
    worker: str
    run: int | None
    """Null for all of a private copy's unapplied work."""
    files: list[FileDiff]
    unmeasured: list[str] = []


async def diff_of(
    host: Host, caller: Caller, worker: Worker, number: int | None, paths: Sequence[str] = ()
) -> Diff:
    copy = worker.isolated
    if copy and not copy.discarded and number is None:
        diff = await _unapplied(host, caller, worker, copy)
    else:
        diff = await _of_run(host, caller, worker, current_run(host, worker.id, number))
    wanted = select(caller, worker, [file.path for file in diff.files], paths)
    return diff.model_copy(update={"files": [file for file in diff.files if file.path in wanted]})


def select(
    caller: Caller,
    worker: Worker,
    changed: Iterable[str],
    paths: Sequence[str],
    root: Path | None = None,
) -> set[str]:
    """The changed files at or under these paths, which are as the caller sees them; else all."""
    if not paths:
        return set(changed)
    root = root or (worker.isolated.original if worker.isolated else worker.directory)
    by_place = {Path(os.path.normpath(root / path)): path for path in changed}
    selected: set[str] = set()
    for given in paths:
        wanted = Path(os.path.normpath(caller.directory.resolve() / given))
        found = {path for place, path in by_place.items() if place.is_relative_to(wanted)}
        found = found or {path for path in by_place.values() if path == given}
        if not found:
            raise Refused(f"{given} is not among the changes. See `cliworker diff {worker.name}`.")
        selected |= found
    return selected


def named_paths(host: Host, worker: Worker, run: Run, changes: Iterable[Change]) -> set[str]:
    events = host.store.events.of_run(worker.id, run.run)
    return named_by_steps(events, worker.directory, (change.path for change in changes))


async def _of_run(host: Host, caller: Caller, worker: Worker, run: Run) -> Diff:
    workspaces, directory = host.parts.workspaces, worker.directory
    before, after, changes = run.before, run.after, run.changes
    if before and run.ended_at is None:
        after = (await to_thread.run_sync(workspaces.snapshot, directory, caller.environment)).tree
        if after:
            changes = await to_thread.run_sync(workspaces.changes, directory, before, after)
    if before is None or after is None or changes is None:
        why = " ".join(run.unmeasured) or "It could not write, or never began."
        raise Refused(f"Run {run.run} of {worker.name} has no measured changes. {why}")
    texts = await to_thread.run_sync(workspaces.diff, directory, before, after) if changes else {}
    named, undone = named_paths(host, worker, run, changes), Undone(host.store).paths(run.job)
    files = [
        FileDiff(
            **dict(each),
            text=texts.get(each.path, ""),
            named=each.path in named,
            undone=each.path in undone,
        )
        for each in changes
    ]
    return Diff(worker=worker.name, run=run.run, files=files, unmeasured=run.unmeasured)


async def _unapplied(host: Host, caller: Caller, worker: Worker, copy: Copy) -> Diff:
    workspaces, environment = host.parts.workspaces, caller.environment
    changes = await to_thread.run_sync(workspaces.unapplied, copy.name, environment)
    texts = await to_thread.run_sync(workspaces.unapplied_diff, copy.name, environment)
    files = [FileDiff(**dict(each), text=texts.get(each.path, "")) for each in changes]
    run = host.runtime.run(worker.id)
    return Diff(worker=worker.name, run=None, files=files, unmeasured=run.unmeasured if run else [])
