"""Listing, adding, changing and removing lanes."""

from pathlib import Path

from cliworker.core.lanes import LaneChange, NewLane, add_lane, change_lane, removable_lane
from cliworker.core.methods.workers import remove_worker
from cliworker.extension import Method
from cliworker.host import Host
from cliworker.model.caller import Caller
from cliworker.model.selection import Selection
from cliworker.model.state import State
from cliworker.model.worker import Lane, Worker


class LaneInfo(Selection, Lane):
    name: str
    cli: str
    role: str | None
    directory: Path
    state: State | None
    """Of its run in progress or its latest; null before its first."""


async def list_lanes(host: Host, caller: Caller) -> list[LaneInfo]:
    return [_info(host, worker) for worker in host.store.workers.lanes()]


async def _add(host: Host, caller: Caller, request: NewLane) -> LaneInfo:
    return _info(host, await add_lane(host, caller, request))


async def _change(host: Host, caller: Caller, request: LaneChange) -> LaneInfo:
    return _info(host, await change_lane(host, caller, request))


async def _remove(host: Host, caller: Caller, name: str) -> LaneInfo:
    """Into the trash, like any worker. Its folder stays."""
    lane = removable_lane(host, caller, name)
    return _info(host, await remove_worker(host, caller, lane.name))


def _info(host: Host, worker: Worker) -> LaneInfo:
    run = host.runtime.run(worker.id)
    return LaneInfo(
        **dict(worker.selection),
        **dict(worker.lane or ()),
        name=worker.name,
        cli=worker.cli,
        role=(worker.role.name or "as typed") if worker.role else None,
        directory=worker.directory,
        state=run.state if run else None,
    )


METHODS = [
    Method("lanes.list", list_lanes, for_models=True),
    Method("lanes.add", _add, for_models=True),
    Method("lanes.change", _change, for_models=True),
    Method("lanes.remove", _remove, for_models=True),
]
