"""Which CLIs, workers and paths a caller may reach."""

from pathlib import Path

from cliworker.core.known_clis import KNOWN
from cliworker.host import Host
from cliworker.model.caller import Caller
from cliworker.model.errors import Refused
from cliworker.model.worker import Worker
from cliworker.runtime.clis import Cli
from cliworker.text import suggestion


def find_cli(host: Host, name: str) -> Cli:
    """For new work, so a broken config refuses it."""
    host.config.current()
    if name in KNOWN and name not in host.clis.all() and name not in host.plugins.problems:
        raise Refused(adapter_hint(name))
    return host.clis.get(name)


def adapter_hint(name: str) -> str:
    return (
        f"The adapter for {KNOWN[name].title} is not installed. "
        f'In a clone of cliworker, run: pip install ".[{name}]"'
    )


def find_worker(host: Host, caller: Caller, name: str, *, removed: bool = False) -> Worker:
    """By its exact name. A model takes over another conversation's only with the person's yes."""
    worker = ask_for_worker(host, caller, name, removed=removed)
    if is_within_reach(caller, worker):
        return worker
    return host.runtime.update(worker.id, conversation=caller.conversation)


def ask_for_worker(
    host: Host, caller: Caller, name: str, *, to: str = "take it over", removed: bool = False
) -> Worker:
    """The same with no effect, for a call that may yet be refused, or have another question."""
    worker = host.store.workers.named(caller.project, name)
    if worker is None:
        near = suggestion(name, host.store.workers.names(caller.project))
        raise Refused(f"There is no worker named {name!r} in {caller.project}.{near}")
    if worker.removed and not removed:
        raise Refused(f"{name} was removed. `cliworker restore {name}` brings it back.")
    if not is_within_reach(caller, worker):
        host.questions.consent(
            caller,
            f"reach {worker.id}",
            f"{name} belongs to another conversation. Let this one {to}?",
            unasked=f"{name} belongs to another conversation, and nobody is here to hand it over.",
        )
    return worker


def is_within_reach(caller: Caller, worker: Worker) -> bool:
    return caller.actor == "person" or worker.conversation in (None, caller.conversation)


def find_path(caller: Caller, given: str) -> Path:
    """With symlinks resolved. A model's paths stay inside the project."""
    try:
        path = (caller.directory / Path(given).expanduser()).resolve()
        if caller.actor != "person" and not path.is_relative_to(caller.project):
            raise Refused(f"{given} is outside the project, {caller.project}.")
        path.stat()
    except (OSError, RuntimeError, ValueError) as error:
        raise Refused(f"Cannot use {given}: {getattr(error, 'strerror', error)}.") from None
    return path


def require_presence(caller: Caller, what: str) -> None:
    """Consent needs a terminal, a harness's own dialog or the panel."""
    if not caller.can_ask:
        raise Refused(f"To {what}, a person must be there: use a terminal or the panel.")
