"""Diff, undo, redo, apply and discard."""

from cliworker.core.changes import merging, undo
from cliworker.core.changes.diffs import Diff, diff_of
from cliworker.core.changes.undo import Reversal
from cliworker.core.changes.writes import Written
from cliworker.core.reach import find_worker
from cliworker.extension import Method
from cliworker.host import Host
from cliworker.model.caller import Caller


async def _diff(
    host: Host, caller: Caller, worker: str, run: int | None = None, paths: tuple[str, ...] = ()
) -> Diff:
    """By default the latest run's changes; for an isolated worker, all its unapplied work."""
    return await diff_of(host, caller, find_worker(host, caller, worker, removed=True), run, paths)


async def _undo(host: Host, caller: Caller, request: Reversal) -> Written:
    return await undo.undo(host, caller, find_worker(host, caller, request.worker), request)


async def _redo(host: Host, caller: Caller, request: Reversal) -> Written:
    return await undo.redo(host, caller, find_worker(host, caller, request.worker), request)


async def _apply(host: Host, caller: Caller, worker: str, wait: bool = False) -> Written:
    return await merging.apply(host, caller, find_worker(host, caller, worker), wait=wait)


async def _discard(host: Host, caller: Caller, worker: str) -> dict[str, object]:
    await merging.discard(host, caller, find_worker(host, caller, worker, removed=True))
    return {"worker": worker, "discarded": True}


METHODS = [
    Method("changes.diff", _diff, for_models=True),
    Method("changes.undo", _undo),
    Method("changes.redo", _redo),
    Method("changes.apply", _apply, for_models=True),
    Method("changes.discard", _discard, for_models=True),
]
