"""Taking back a run or an apply, and bringing it again."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import anyio
from anyio import to_thread

from cliworker.core.changes.diffs import named_paths, select
from cliworker.core.changes.undone import Undone
from cliworker.core.changes.writes import Written, check_may_write
from cliworker.host import Host
from cliworker.model.base import Data
from cliworker.model.caller import Caller
from cliworker.model.change import Merge
from cliworker.model.errors import Refused
from cliworker.model.question import Field, Form, Option
from cliworker.model.run import Run
from cliworker.model.worker import Worker
from cliworker.text import first_few

_LISTED = 30


class Reversal(Data):
    worker: str
    run: int | None = None
    paths: list[str] = []
    yes: bool = False
    """Also revert files that no step of the worker named, without asking."""
    wait: bool = False
    """Wait for the directory's write lock."""


@dataclass(frozen=True)
class _Edit:
    """A run's changes in the worker's directory, or an apply's in the project."""

    key: str
    subject: str
    directory: Path
    before: str
    after: str
    paths: set[str]
    at: float
    run: Run | None = None


async def undo(host: Host, caller: Caller, worker: Worker, request: Reversal) -> Written:
    """By default the latest edit that still stands, so undoing again goes further back."""
    undone, edits = Undone(host.store), _edits(host, worker, request.run)
    edit = next((each for each in reversed(edits) if each.paths - undone.paths(each.key)), None)
    if edit is None:
        raise Refused(f"{worker.name} has no changes left to undo.")
    paths = _selected(caller, worker, edit, edit.paths - undone.paths(edit.key), request.paths)
    if not request.yes:
        paths = _confirmed(host, caller, worker, edit, paths)
    return await _carry(host, caller, worker, edit, paths, back=True, wait=request.wait)


async def redo(host: Host, caller: Caller, worker: Worker, request: Reversal) -> Written:
    """By default the edit that was undone last."""
    undone, edits = Undone(host.store), _edits(host, worker, request.run)
    edit = max(edits, key=lambda each: undone.when(each.key), default=None)
    if edit is None or not (marked := undone.paths(edit.key)):
        raise Refused(f"{worker.name} has nothing undone to redo.")
    paths = _selected(caller, worker, edit, marked, request.paths)
    return await _carry(host, caller, worker, edit, paths, back=False, wait=request.wait)


def _edits(host: Host, worker: Worker, number: int | None) -> list[_Edit]:
    """Oldest first. Once a copy's runs are applied, it is the apply that is taken back."""
    if host.runtime.active(worker.id) and number is None:
        raise Refused(f"{worker.name} is busy. Wait for it, or stop it first.")
    merges = _merges(host, worker) if number is None else []
    if worker.isolated and worker.isolated.discarded:
        return sorted(merges, key=lambda edit: edit.at)
    applied_at = max((edit.at for edit in merges), default=0)
    runs = [edit for edit in _runs(host, worker, number) if edit.at > applied_at]
    return sorted([*merges, *runs], key=lambda edit: edit.at)


def _merges(host: Host, worker: Worker) -> list[_Edit]:
    return [
        _Edit(key, "its apply", each.directory, each.before, each.after, set(each.paths), each.at)
        for key, each in host.store.records("merge", Merge).all().items()
        if each.worker == worker.id
    ]


def _runs(host: Host, worker: Worker, number: int | None) -> Iterator[_Edit]:
    for run in host.store.runs.of(worker.id):
        if number in (None, run.run) and run.before and run.after and run.changes and run.ended_at:
            subject, paths = f"run {run.run}", {change.path for change in run.changes}
            yield _Edit(
                run.job, subject, worker.directory, run.before, run.after, paths, run.ended_at, run
            )


def _selected(
    caller: Caller, worker: Worker, edit: _Edit, eligible: set[str], paths: Sequence[str]
) -> set[str]:
    return select(caller, worker, eligible, paths, None if edit.run else edit.directory)


def _confirmed(
    host: Host, caller: Caller, worker: Worker, edit: _Edit, paths: set[str]
) -> set[str]:
    """Nobody else writes in a private copy, and an apply holds the lock, so we need not ask."""
    if edit.run is None or worker.isolated:
        return paths
    unnamed = sorted(paths - named_paths(host, worker, edit.run, edit.run.changes or ()))
    if not unnamed:
        return paths
    title = f"No step of {worker.name} named these files, so someone else may have changed them"
    listed = first_few(unnamed, _LISTED)
    if not caller.can_ask:
        advice = "Nothing was changed. Give --yes to revert them too, or name only other paths."
        raise Refused(f"{title}: {', '.join(listed)}. {advice}")
    options = [Option(value="no", label="Change nothing"), Option(value="yes", label="Revert all")]
    if len(unnamed) < len(paths):
        options.append(Option(value="named", label="Revert only the worker's files"))
    fields = [Field(id="revert", label="Revert them too?", options=options)]
    form = Form(kind="consent", title=title, detail="\n".join(listed), fields=fields)
    answer = host.questions.require(caller, f"undo {edit.key} {unnamed}", form)["revert"]
    if answer == "no":
        raise Refused("Nothing was changed.")
    return paths if answer == "yes" else paths.difference(unnamed)


async def _carry(
    host: Host,
    caller: Caller,
    worker: Worker,
    edit: _Edit,
    paths: set[str],
    *,
    back: bool,
    wait: bool,
) -> Written:
    check_may_write(host, caller, edit.directory, wait=wait)
    base, target = (edit.after, edit.before) if back else (edit.before, edit.after)
    transplant, undone = host.parts.workspaces.transplant, Undone(host.store)
    async with host.parts.scheduler.writing(edit.directory, "an undo" if back else "a redo"):
        # Marked before the files change and unmarked after: killed midway, redo still mends it.
        marked = undone.paths(edit.key)
        undone.record(edit.key, marked | paths)
        try:
            with anyio.CancelScope(shield=True):
                changes = await to_thread.run_sync(
                    transplant, edit.directory, base, target, caller.environment, paths
                )
        except Exception:
            undone.record(edit.key, marked)
            raise
        undone.record(edit.key, marked | paths if back else marked - paths)
    return Written(worker=worker.name, subject=edit.subject, changes=changes)
