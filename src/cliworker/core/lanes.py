"""Lanes: standing workers that every conversation reaches."""

import tempfile
import time
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path

from anyio import to_thread
from pydantic import Field

from cliworker.core import names
from cliworker.core.access import settle_access
from cliworker.core.catalog import amended
from cliworker.core.hosts import FarHost, find_place
from cliworker.core.reach import find_cli, find_worker
from cliworker.core.roles import Roles
from cliworker.host import Host
from cliworker.model.base import Data
from cliworker.model.caller import Caller
from cliworker.model.errors import Refused
from cliworker.model.selection import Access, Selection
from cliworker.model.worker import Lane, Worker
from cliworker.runtime.measure import ARTIFACTS
from cliworker.workspace import disk
from cliworker.workspace.git import make_repository


class LaneChange(Data):
    """Null leaves a setting alone. Empty text puts it back to the default."""

    name: str
    model: str | None = None
    effort: str | None = None
    speed: str | None = None
    access: Access | None = None
    duty: str | None = Field(default=None, max_length=30_000)


class NewLane(LaneChange):
    cli: str
    role: str | None = None
    project: bool = False
    """Work in the caller's directory, instead of a folder of its own."""
    host: str | None = None


async def add_lane(host: Host, caller: Caller, request: NewLane) -> Worker:
    if caller.actor != "person" and (request.project or request.host):
        raise Refused("Only a person can tie a lane to a project, or put it on a host.")
    if _in_trash(host, request.name) is None:
        names.check_free_everywhere(host, request.name)
    lane, role = Lane(duty=request.duty or "", own_folder=not request.project), None
    if request.host:
        lane.host, lane.name_there = request.host, request.name
        selection = await _tell_host(host, caller, lane, "lanes.add", request)
    else:
        selection = await _first_selection(host, caller, request)
        role = Roles(host.store).named_or_typed(request.role) if request.role else None
    project, directory = await _place(host, caller, request)
    if old := _in_trash(host, request.name):
        host.runtime.update(old.id, name=names.next_name(host, old.project, f"{old.name}-old"))
    names.check_free_everywhere(host, request.name)  # It may have been taken meanwhile.
    worker = Worker(
        name=request.name,
        cli=request.cli,
        project=project,
        directory=directory,
        conversation=None,
        selection=selection,
        role=role,
        lane=lane,
        created=time.time(),
    )
    return host.runtime.add(worker)


async def change_lane(host: Host, caller: Caller, request: LaneChange) -> Worker:
    """Its CLI and its folder stay, since its session is bound to them."""
    worker, lane = _changeable(host, caller, request.name)
    async with host.runtime.reserve(worker, "a change of its settings"):
        if lane.host:
            selection = await _tell_host(host, caller, lane, "lanes.change", request)
        else:
            selection = await _selection(host, caller, worker.cli, worker.selection, request)
        worker = host.runtime.update(worker.id, selection=selection)
        if request.duty in (None, lane.duty):
            return worker
        lane = lane.model_copy(update={"duty": request.duty})
        session = worker.session.model_copy(update={"briefed": False})
        return host.runtime.update(worker.id, lane=lane, session=session)


def removable_lane(host: Host, caller: Caller, name: str) -> Worker:
    return _changeable(host, caller, name)[0]


def _in_trash(host: Host, name: str) -> Worker | None:
    """A removed lane stays for good, so it gives up its name to a new one."""
    holder = host.store.workers.named(Path(), name)
    return holder if holder and holder.removed else None


def _changeable(host: Host, caller: Caller, name: str) -> tuple[Worker, Lane]:
    named = host.store.workers.named(caller.project, name)
    if named is None or (lane := named.lane) is None:
        known = ", ".join(each.name for each in host.store.workers.lanes()) or "none"
        raise Refused(f"There is no lane named {name!r}. Lanes: {known}.")
    worker = find_worker(host, caller, name)
    is_contained = lane.own_folder and not lane.host and worker.selection.access != "full"
    if caller.actor != "person" and not is_contained:
        raise Refused(f"{name} reaches beyond a folder of its own, so only a person can change it.")
    return worker, lane


async def _first_selection(host: Host, caller: Caller, request: NewLane) -> Selection:
    config = find_cli(host, request.cli).config
    # What the person grants in this project is no grant to a lane that works elsewhere.
    in_project = (
        request.project and host.config.current().for_project(caller.project).default_access
    )
    defaults = Selection(
        model=config.model,
        effort=config.effort,
        access=in_project or config.default_access or "edit",
    )
    return await _selection(host, caller, request.cli, defaults, request)


async def _selection(
    host: Host, caller: Caller, cli_name: str, base: Selection, request: LaneChange
) -> Selection:
    cli = find_cli(host, cli_name)
    selection = await amended(host, caller, cli, base, request)
    uncapped = caller.model_copy(update={"read_only": False})  # That caps each run, not the lane.
    selection.access = settle_access(
        host, uncapped, cli, request.access or base.access, base.access
    )
    return selection


async def _tell_host(
    host: Host, caller: Caller, lane: Lane, method: str, request: LaneChange
) -> Selection:
    """The real lane is the one there. Returns the selection that it settled on."""
    wishes = request.model_dump(exclude={"host"}) | {"name": lane.name_there}
    with closing(FarHost(find_place(host, lane.host or ""), caller)) as far:
        there = await far.call(caller.model_copy(update={"can_ask": False}), method, **wishes)
    return Selection(**{key: there[key] for key in Selection.model_fields})


async def _place(host: Host, caller: Caller, request: NewLane) -> tuple[Path, Path]:
    """Its project and its directory."""
    if request.project and not request.host:
        return caller.project, caller.directory.resolve()
    lanes = host.parts.state / "lanes"
    folder = await to_thread.run_sync(_make_folder, lanes, request.name, caller.environment)
    return folder, folder


def _make_folder(lanes: Path, name: str, environment: Mapping[str, str]) -> Path:
    lanes.mkdir(mode=0o700, exist_ok=True)
    folder = Path(tempfile.mkdtemp(prefix=f"{name}-", dir=lanes)).resolve()
    make_repository(folder, environment)
    disk.make_folder(folder / ARTIFACTS)
    # Deliverables count, whatever the person's own ignore rules say.
    disk.write(folder / ".gitignore", f"!/{ARTIFACTS}/\n!/{ARTIFACTS}/**\n".encode())
    return folder
