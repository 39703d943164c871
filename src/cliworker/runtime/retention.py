"""What is deleted, and when. A worker's history goes only by way of the trash."""

import shutil
import time
from collections import defaultdict
from pathlib import Path

import anyio
from anyio import to_thread

from cliworker.log import log
from cliworker.model.base import Data
from cliworker.model.change import Merge
from cliworker.runtime.parts import Parts
from cliworker.store.api import StoreError

_DAY = 24 * 60 * 60
_SETTLE_SECONDS = 5


class _Tidied(Data):
    at: float


async def tidy_daily(parts: Parts) -> None:
    await anyio.sleep(_SETTLE_SECONDS)  # The request that started the service comes first.
    marks = parts.store.records("tidied", _Tidied)
    while True:
        try:
            last = marks.get("")
            # A broken config may have meant longer times than the defaults.
            if (last is None or last.at < time.time() - _DAY) and not parts.config.problem():
                await tidy(parts, time.time())
                marks.put("", _Tidied(at=time.time()))
        except StoreError as error:
            log().warning("tidying is put off", error=str(error))
        except Exception:
            log().error("tidying failed", exc_info=True)
        await anyio.sleep(_DAY)


async def tidy(parts: Parts, now: float) -> None:
    config = parts.config.current()
    await _empty_trash(parts, now - config.trash_days * _DAY)
    oldest = now - config.snapshot_days * _DAY
    await to_thread.run_sync(parts.workspaces.prune, _needed_snapshots(parts, oldest))
    for image in (parts.state / "images").glob("*"):
        if image.stat().st_mtime < oldest:
            image.unlink()


async def _empty_trash(parts: Parts, before: float) -> None:
    """A worker that still has a private copy, or a lane's own folder, stays: those may be work."""
    doomed = [
        worker.id
        for worker in parts.store.workers.removed_before(before)
        if (worker.isolated is None or worker.isolated.discarded) and worker.lane is None
    ]
    for id in doomed:
        parts.store.workers.delete(id)
    for id in doomed:
        await to_thread.run_sync(shutil.rmtree, parts.scratch(id), True)


def _needed_snapshots(parts: Parts, oldest: float) -> dict[Path, set[str]]:
    needed: dict[Path, set[str]] = defaultdict(set)
    for run in (*parts.store.runs.ended_since(oldest), *parts.store.runs.unended()):
        if trees := set(filter(None, (run.before, run.after))):
            needed[parts.store.workers.get(run.worker_id).directory] |= trees
    merges = parts.store.records("merge", Merge)
    for key, merge in merges.all().items():
        if merge.at < oldest:
            merges.delete(key)
        else:
            needed[merge.directory] |= {merge.before, merge.after}
    return needed
