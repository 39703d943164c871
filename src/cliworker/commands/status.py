"""`status`."""

from __future__ import annotations

import time

from cliworker.commands import gateway
from cliworker.commands.output import add_json, duration, print_json, say, table
from cliworker.commands.result import report, state_words
from cliworker.model.errors import Refused

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace
    from typing import Any


def status(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("worker", nargs="?", metavar="WORKER", help="default: all of this project's")
    add("--run", type=int, metavar="N", help="an earlier run of WORKER")
    add("--wait", action="store_true", help="first wait until its runs have ended")
    add("--all", action="store_true", help="list the workers of every project")
    add_json(parser)
    parser.set_defaults(handler=_status)


def _status(arguments: Namespace) -> int:
    if arguments.worker is not None:
        return _show_one(arguments)
    if arguments.run is not None:
        raise Refused("Name the worker whose run you want: status WORKER --run N.")
    return _show_all(arguments)


def _show_one(arguments: Namespace) -> int:
    wanted = {"worker": arguments.worker, "run": arguments.run, "wait": arguments.wait}
    result = gateway.news("runs.status", **wanted)
    code = report(result, as_json=arguments.json)
    if not arguments.json:
        _show_quotas(result["cli"])
    is_held_by_a_limit = arguments.wait and result["state"] == "queued"
    return 1 if is_held_by_a_limit else code


def _show_all(arguments: Namespace) -> int:
    results = gateway.news("runs.list", everywhere=arguments.all, wait=arguments.wait)
    if arguments.json:
        print_json(results)
        return 0
    if results:
        table(["WORKER", "RUN", "STATE", "TIME", "FILES", "LATEST"], [*map(_row, results)])
    if idle := gateway.call("workers.never_run"):
        say(f"Ready for a first follow-up: {', '.join(idle)}")
    elif not results:
        say('No workers yet. Start one with `cliworker run CLI "the task"`.')
    _show_quotas(None)
    return 0


def _row(result: dict[str, Any]) -> list[str]:
    files = "" if result["changes"] is None else str(len(result["changes"]))
    latest = result["message"] or result["activity"] or result["reply"] or ""
    facts = [state_words(result), duration(result["seconds"]), files, latest[:120]]
    return [result["worker"], str(result["run"]), *facts]


def _show_quotas(only: str | None) -> None:
    for cli, reading in gateway.call("quotas.list").items():
        quota = reading["quota"]
        facts = [_window(window) for window in quota["windows"]]
        if quota["credits"]:
            facts.append(f"{quota['credits']:g} credits")
        if only in (None, cli):
            say(f"{cli} usage: {'; '.join(facts)}", "dim")


def _window(window: dict[str, Any]) -> str:
    used = f"{window['name']} {window['used_percent']:.0f}%"
    if window["resets_at"] is None:
        return used
    return f"{used}, resets {time.strftime('%a %H:%M', time.localtime(window['resets_at']))}"
