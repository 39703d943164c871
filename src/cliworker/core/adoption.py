"""Making a worker of a session that the CLI already has."""

import time
from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path
from typing import TypeVar

from cliworker.adapter.failure import CliFailure
from cliworker.adapter.launch import Launch
from cliworker.adapter.turn import Said
from cliworker.core import names
from cliworker.core.reach import find_cli
from cliworker.core.requests import Start
from cliworker.core.selection import choose
from cliworker.core.trust import ask_trust, save_trust
from cliworker.host import Host
from cliworker.model.account import NativeSession
from cliworker.model.base import Data
from cliworker.model.caller import Caller
from cliworker.model.errors import Refused
from cliworker.model.event import Event
from cliworker.model.selection import Access
from cliworker.model.worker import Session, Worker
from cliworker.runtime.clis import Cli
from cliworker.runtime.secrets import Redactor
from cliworker.text import one_line

T = TypeVar("T")


class Adoptable(NativeSession):
    directory: Path
    worker: str | None
    """The worker that already has it."""


class Adoption(Data):
    cli: str
    session: str
    """Its id, or enough of the beginning to tell it from the others."""
    name: str | None = None
    access: Access | None = None
    model: str | None = None
    effort: str | None = None
    role: str | None = None


async def list_sessions(host: Host, caller: Caller, cli: str) -> list[Adoptable]:
    """Those begun in the caller's directory or at the project's top, newest first."""
    found, adopter = {}, _adopter(host, cli)
    for directory in dict.fromkeys([caller.project, caller.directory.resolve()]):
        for each in await _ask(host, caller, adopter, adopter.adapter.sessions, directory):
            owner = host.store.workers.in_session(cli, each.id)
            found[each.id] = Adoptable(
                **dict(each), directory=directory, worker=owner.name if owner else None
            )
    return sorted(found.values(), key=lambda each: -(each.updated_at or 0))


async def adopt(host: Host, caller: Caller, request: Adoption) -> Worker:
    cli = _adopter(host, request.cli)
    wishes = request.model_dump(exclude={"session"})
    chosen = await choose(host, caller, cli, Start.model_construct(**wishes))
    native = _pick(await list_sessions(host, caller, cli.name), request)
    history = await _ask(host, caller, cli, cli.adapter.history, native.directory, native.id)
    if owner := host.store.workers.in_session(cli.name, native.id):
        where = "in the trash" if owner.removed else f"in {owner.project}"
        raise Refused(f"That session already belongs to the worker {owner.name}, {where}.")
    environment = cli.environment(caller)
    redact = Redactor({**caller.environment, **environment})
    worker = Worker(
        name=names.given_or_next(host, caller.project, cli.name, request.name),
        title=one_line(redact(native.title), 80),
        cli=cli.name,
        project=caller.project,
        directory=native.directory,
        conversation=caller.conversation,
        selection=chosen.selection,
        role=chosen.role,
        session=Session(id=native.id, prompted=True, account=cli.account(environment)),
        created=time.time(),
    )
    return host.runtime.add(worker, [_event(said, redact) for said in history])


def _adopter(host: Host, name: str) -> Cli:
    cli = find_cli(host, name)
    if not cli.adapter.capabilities.adopt:
        raise Refused(f"{cli.name} cannot list its sessions, so none can be adopted.")
    return cli


def _pick(sessions: Sequence[Adoptable], request: Adoption) -> Adoptable:
    near = [each for each in sessions if request.session and each.id.startswith(request.session)]
    found = [each for each in near if each.id == request.session] or near
    if len(found) != 1:
        count = "more than one session" if found else "no session"
        raise Refused(
            f"{request.cli} has {count} {request.session!r} here. "
            f"`cliworker adopt {request.cli}` lists them."
        )
    return found[0]


async def _ask(
    host: Host,
    caller: Caller,
    cli: Cli,
    question: Callable[[Launch], Awaitable[T]],
    directory: Path,
    session: str | None = None,
) -> T:
    """The CLI starts inside the project, so trust applies as it does to a run."""
    save_trust(host, caller.project, ask_trust(host, caller, cli, caller.project, directory))
    try:
        return await host.probes.ask(cli, caller, question, directory=directory, session=session)
    except CliFailure as failure:
        raise Refused(f"Cannot read the sessions of {cli.name}. {failure.message}") from None


def _event(said: Said, redact: Redactor) -> Event:
    if (step := said.step) is None:
        return Event(seq=0, run=0, at=time.time(), kind=said.kind, text=redact(said.text))
    shown = {"title": redact(step.title), "output": step.output and redact(step.output)}
    return Event(seq=0, run=0, at=time.time(), kind="step", step=step.model_copy(update=shown))
