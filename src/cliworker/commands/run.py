"""`run` and `followup`."""

from __future__ import annotations

import sys

from cliworker.commands import gateway
from cliworker.commands.output import print_json, say
from cliworker.commands.result import exit_code, report
from cliworker.commands.task import add_standing, add_task, task
from cliworker.model.errors import Refused
from cliworker.service.client import UNREACHABLE, ServiceError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace
    from typing import Any

_DELIVERIES = {
    "started": "{worker} has begun run {run}.",
    "queued": "Queued as run {run} of {worker}.",
    "steered": "Joined run {run} of {worker}.",
}


def run(parser: ArgumentParser) -> None:
    parser.add_argument("cli", metavar="CLI", help="one that `cliworker doctor` lists")
    add_task(parser)
    parser.add_argument("--name", help="the worker's name (default: CLI-1, CLI-2, ...)")
    add_standing(parser)
    parser.add_argument("--isolate", action="store_true", help="work in a private copy")
    parser.set_defaults(handler=_run)


def followup(parser: ArgumentParser) -> None:
    parser.add_argument("worker", metavar="WORKER", help="a worker or a lane")
    add_task(parser)
    add = parser.add_argument
    add("--steer", action="store_true", help="join the running turn, where the CLI can")
    add("--new-session", action="store_true", help="begin afresh, without the session's memory")
    add("--at-reset", action="store_true", help="wait until the usage limit resets")
    parser.set_defaults(handler=_followup)


def _run(arguments: Namespace) -> int:
    own = {name: getattr(arguments, name) for name in ("cli", "name", "access", "role", "isolate")}
    return _see_through(gateway.call("runs.start", **own, **task(arguments)), None, arguments)


def _followup(arguments: Namespace) -> int:
    own = {
        name: getattr(arguments, name) for name in ("worker", "steer", "new_session", "at_reset")
    }
    sent = gateway.call("runs.followup", **own, **task(arguments))
    return _see_through(sent["result"], sent["delivery"], arguments)


def _see_through(accepted: dict[str, Any], delivery: str | None, arguments: Namespace) -> int:
    extra = {"delivery": delivery} if delivery else {}
    if arguments.detach and arguments.json:
        print_json(accepted | extra)
    elif arguments.detach:
        say(_DELIVERIES[delivery or "started"].format(**accepted))
        say(f"Follow it with `cliworker log {accepted['worker']} --follow`.", "dim")
    else:
        if delivery in ("queued", "steered") and not arguments.json:
            say(_DELIVERIES[delivery].format(**accepted), "dim", sys.stderr)
        try:
            return _attend(accepted["worker"], accepted["run"], extra, as_json=arguments.json)
        except (Refused, ServiceError) as error:  # Exit 2 would say that nothing was started.
            lost = "Run {run} of {worker} was accepted, but cannot be followed.".format(**accepted)
            raise ServiceError(UNREACHABLE, f"{lost} {error}") from None
    return 0


def _attend(worker: str, number: int, extra: dict[str, str], *, as_json: bool) -> int:
    """Stay until the run ends. Ctrl-C stops the worker."""
    is_live = sys.stdout.isatty() and not as_json
    try:
        if is_live:
            from cliworker.commands.live import follow

            follow(worker, run=number)
        result = gateway.news("runs.status", worker=worker, run=number, wait=True)
    except KeyboardInterrupt:
        gateway.call("runs.stop", worker=worker)
        result = gateway.news("runs.status", worker=worker, run=number, wait=True)
        if is_live:  # The reply so far is on the screen, but the verdict is not.
            return report(result | {"reply": None}, as_json=False, verdict_to=sys.stderr)
    if is_live:
        return exit_code(result)
    return report(result | extra, as_json=as_json, verdict_to=sys.stderr)
