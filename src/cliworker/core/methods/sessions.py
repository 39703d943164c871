"""Native sessions: adopting one, forking one, and opening one in the CLI's own interface."""

import time
from collections.abc import AsyncGenerator, Iterator

import anyio

from cliworker.core import names
from cliworker.core.accounts import Invocation, invocation
from cliworker.core.adoption import adopt, list_sessions
from cliworker.core.reach import find_cli, find_worker
from cliworker.extension import Method
from cliworker.host import Host
from cliworker.model.caller import Caller
from cliworker.model.errors import Refused
from cliworker.model.event import Event
from cliworker.model.worker import Worker
from cliworker.runtime.clis import Cli
from cliworker.runtime.setting import localized


async def _fork(host: Host, caller: Caller, worker: str, name: str | None = None) -> Worker:
    """CLIs branch a session only with a prompt, so that happens at the fork's first run."""
    original, cli, session = _in_session(host, caller, worker)
    if not cli.adapter.capabilities.fork:
        raise Refused(f"{cli.title} cannot fork a session.")
    if original.isolated:
        raise Refused(f"{worker} works in a private copy, which a fork cannot share.")
    async with host.runtime.reserve(original, "a fork"):
        name = names.given_or_next(host, caller.project, original.name, name)
        if original.lane:
            names.check_free_everywhere(host, name)
        branch = {"id": None, "branch_from": session, "prompted": False}
        own = {
            "name": name,
            "session": original.session.model_copy(update=branch),
            "conversation": None if original.lane else caller.conversation,
            "comparison": None,
            "allow": [],
            "created": time.time(),
        }
        return host.runtime.add(original.model_copy(update=own), _history(host, original))


def _history(host: Host, worker: Worker) -> Iterator[Event]:
    """What was said and done, as the events of run 0."""
    seq = 0
    while page := host.store.events.after(worker.id, seq):
        seq = page[-1].seq
        for event in page:
            if event.step:  # Its id is unique only within its run.
                event.step.id = f"{event.run}.{event.step.id}"
            if event.kind in ("prompt", "packet", "text", "step"):
                yield event.model_copy(update={"run": 0})


async def _open(
    host: Host, caller: Caller, worker: str
) -> AsyncGenerator[dict[str, Invocation], None]:
    """What to `run`. The worker is held until the stream is closed."""
    found, cli, session = _in_session(host, caller, worker)
    template = cli.adapter.program and cli.adapter.program.open
    if not template:
        raise Refused(f"{cli.title} has no interface of its own that opens a session.")
    account = cli.account(cli.environment(caller))
    if found.session.has_left(account):
        raise Refused(f"{cli.title} is on another account than the one that {worker} began on.")
    arguments = tuple(part.replace("{session}", session) for part in template)
    program = invocation(cli, caller, arguments, found.directory)
    program.environment = localized(program.environment, found)
    async with host.runtime.reserve(found, "`cliworker open`"):
        yield {"run": program}
        await anyio.sleep_forever()


def _in_session(host: Host, caller: Caller, name: str) -> tuple[Worker, Cli, str]:
    worker = find_worker(host, caller, name)
    if worker.lane and worker.lane.host:
        raise Refused(f"The session of {name} is elsewhere. Add --host {worker.lane.host}.")
    if worker.session.id is None:
        raise Refused(f"{name} has no session yet. Send it a follow-up first.")
    if not worker.directory.is_dir():
        raise Refused(f"The directory of {name}, {worker.directory}, is gone.")
    return worker, find_cli(host, worker.cli), worker.session.id


METHODS = [
    Method("sessions.list", list_sessions),
    Method("sessions.adopt", adopt),
    Method("sessions.fork", _fork),
    Method("sessions.open", _open),
]
