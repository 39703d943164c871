"""`adopt`, `fork` and `open`."""

import time
from argparse import ArgumentParser, Namespace
from typing import Any

from cliworker.commands import gateway
from cliworker.commands.interactive import hand_over
from cliworker.commands.output import add_json, say, table, tell
from cliworker.commands.parsers import on_worker

_WISHES = ("cli", "session", "name", "access", "model", "effort", "role")


def adopt(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("cli", metavar="CLI")
    add("session", nargs="?", metavar="SESSION", help="its id, or how it begins (default: list)")
    add("--name", help="the worker's name")
    add("--access", choices=["read", "edit", "full"], help="default: the saved choice, else edit")
    add("--model", help="for its runs from now on")
    add("--effort", help="for its runs from now on")
    add("--role", help="a role's name, or its text")
    add_json(parser)
    parser.set_defaults(handler=_adopt)


def fork(parser: ArgumentParser) -> None:
    on_worker(parser, _fork)
    parser.add_argument("--name", help="the new worker's name (default: WORKER-1, WORKER-2, ...)")


def open_session(parser: ArgumentParser) -> None:
    parser.add_argument("worker", metavar="WORKER")
    parser.set_defaults(handler=_open)


def _adopt(arguments: Namespace) -> None:
    if arguments.session is None:
        return _list(arguments)
    worker = gateway.call("sessions.adopt", **{key: getattr(arguments, key) for key in _WISHES})
    words = "The session is now {name}. See `cliworker log {name}`, or send it a follow-up."
    return tell(arguments, worker, words.format(**worker))


def _list(arguments: Namespace) -> None:
    sessions = gateway.call("sessions.list", cli=arguments.cli)
    if arguments.json or not sessions:
        return tell(arguments, sessions, f"{arguments.cli} has no sessions here.")
    table(["SESSION", "UPDATED", "WORKER", "TITLE"], [_row(each) for each in sessions])
    return say(f"Take one with `cliworker adopt {arguments.cli} SESSION`.", "dim")


def _row(session: dict[str, Any]) -> list[str]:
    at = session["updated_at"]
    updated = time.strftime("%Y-%m-%d %H:%M", time.localtime(at)) if at else ""
    return [session["id"], updated, session["worker"] or "", session["title"][:120]]


def _fork(arguments: Namespace) -> None:
    worker = gateway.call("sessions.fork", worker=arguments.worker, name=arguments.name)
    words = f"{worker['name']} branches off {arguments.worker} at its first follow-up."
    tell(arguments, worker, words)


def _open(arguments: Namespace) -> int:
    updates = gateway.stream("sessions.open", worker=arguments.worker)
    return hand_over(next(updates)["run"])  # The stream stays open meanwhile, and holds the worker.
