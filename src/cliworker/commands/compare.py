"""`compare`."""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from typing import Any

from cliworker.commands import gateway
from cliworker.commands.dialog import ask
from cliworker.commands.output import duration, print_json, say, table, tell
from cliworker.commands.result import state_words
from cliworker.commands.task import add_standing, add_task, task


def compare(parser: ArgumentParser) -> None:
    parser.add_argument("clis", metavar="CLI,CLI,...", help="two or more")
    add_task(parser)
    add_standing(parser)
    parser.set_defaults(handler=_compare)


def _compare(arguments: Namespace) -> int:
    clis = [name.strip() for name in arguments.clis.split(",") if name.strip()]
    own = {"clis": clis, "access": arguments.access, "role": arguments.role}
    started = gateway.call("comparisons.start", **own, **task(arguments))
    for cli, why in started["refused"].items():
        say(f"{cli} did not start. {why}", "red", sys.stderr)
    if arguments.detach:
        tell(arguments, started, f"Started {', '.join(started['workers'])}.")
        return 0
    results = None
    with suppress(KeyboardInterrupt):
        results = _follow(started["comparison"])
    if results is None:
        for worker in started["workers"]:
            gateway.call("runs.stop", worker=worker)
        results = _follow(started["comparison"])
    if arguments.json:
        print_json({**started, "results": results})
    else:
        _show(results)
    return 0 if any(result["state"] == "completed" for result in results) else 1


def _follow(comparison: str) -> list[dict[str, Any]]:
    """Prints a line whenever an entrant moves on, and puts its questions to the person."""
    shown: dict[str, str] = {}
    asked: set[str] = set()
    results: list[dict[str, Any]] = []
    for update in gateway.stream("comparisons.watch", comparison=comparison):
        results = update["results"]
        for result in results:
            line = " · ".join(filter(None, [state_words(result), result["activity"]]))
            if shown.get(result["worker"]) != line:
                shown[result["worker"]] = line
                say(f"{result['worker']}: {line}", "dim", sys.stderr)
        for question in update["questions"] if gateway.at_terminal() else ():
            if question["id"] not in asked:
                asked.add(question["id"])
                gateway.call("questions.answer", id=question["id"], answer=ask(question))
    return results


def _show(results: list[dict[str, Any]]) -> None:
    table(["WORKER", "STATE", "CHECK", "FILES", "LINES", "TIME", "TOKENS"], [*map(_row, results)])
    say()
    for result in results:
        if result["message"]:
            say(f"{result['worker']}: {result['message']}", "dim")
    if with_work := [result["worker"] for result in results if result["changes"]]:
        say("Read one's work with `cliworker diff WORKER`. To keep it:", "dim")
        say("\n".join(f"cliworker apply {worker}" for worker in with_work))


def _row(result: dict[str, Any]) -> list[str]:
    changes, check, usage = result["changes"], result["check"], result["usage"]
    added, removed = (sum(each[key] or 0 for each in changes or ()) for key in ("added", "removed"))
    tokens = [usage["input_tokens"], usage["output_tokens"]]
    return [
        result["worker"],
        state_words(result),
        "-" if check is None else "passed" if check["passed"] else "failed",
        "-" if changes is None else str(len(changes)),
        "-" if changes is None else f"+{added} -{removed}",
        duration(result["seconds"]),
        "-" if None in tokens else f"{sum(tokens):,}",
    ]
