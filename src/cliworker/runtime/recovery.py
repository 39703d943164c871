"""Ending what a service that died left unended."""

import os
import shutil
import tempfile
from pathlib import Path

from anyio import to_thread

from cliworker.adapter.failure import CliFailure
from cliworker.log import log
from cliworker.model.event import Event
from cliworker.model.run import Run
from cliworker.runtime.ending import salvage, store_end
from cliworker.runtime.measure import measure_after
from cliworker.runtime.parts import Parts
from cliworker.runtime.verdict import pronounce


def service_died(run: Run) -> CliFailure:
    if run.started_at is None:
        message = "The service ended before this run began, so its prompt was not sent."
        return CliFailure("service-died", message, retryable=True)
    return CliFailure("service-died", "The service ended during the run.")


async def recover(parts: Parts) -> list[Run]:
    """Nothing is run again: a run may have written, and its environment was never stored."""
    await parts.trees.recover()
    await to_thread.run_sync(_remove_temporary_folders, parts.temporary_prefix)
    try:
        await to_thread.run_sync(parts.workspaces.recover)
    except OSError:  # One project's trouble must not keep the service from all the others.
        log().error("an interrupted apply or undo could not be finished", exc_info=True)
    runs = parts.store.runs.unended()
    for run in runs:
        try:
            await _end(run, parts)
        except ValueError as error:
            salvage(run, error)
            store_end(run, parts, was_heard=False)
    return runs


def _remove_temporary_folders(prefix: str) -> None:
    for folder in Path(tempfile.gettempdir()).glob(f"{prefix}*"):
        shutil.rmtree(folder, ignore_errors=True)


async def _end(run: Run, parts: Parts) -> None:
    store = parts.store
    last_seen, pieces = run.started_at, []
    for event in store.events.of_run(run.worker_id, run.run):
        last_seen, run.unsent = event.at, None  # The prompt is a run's first event.
        if event.kind == "text":
            pieces.append(event.text or "")
    run.reply = "".join(pieces) or None
    await measure_after(run, store.workers.get(run.worker_id), os.environ, parts.workspaces)
    with store.transaction():
        if run.unsent is not None:
            prompt = Event(seq=0, run=run.run, at=run.queued_at, kind="prompt", text=run.unsent)
            store.events.append(run.worker_id, [prompt])
        pronounce(run, service_died(run))
        if run.started_at and last_seen:
            run.seconds = round(max(last_seen - run.started_at, 0), 3)
        store_end(run, parts, was_heard=bool(pieces))
