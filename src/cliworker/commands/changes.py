"""`diff`, `undo`, `redo`, `apply` and `discard`."""

import sys
from argparse import ArgumentParser, Namespace
from functools import partial
from typing import Any

from cliworker.commands import gateway
from cliworker.commands.output import print_json, say, styled, tell
from cliworker.commands.parsers import on_worker
from cliworker.commands.result import change_line
from cliworker.service.client import BUSY, ServiceError

_LINE_STYLES = {"+": "green", "-": "red", "@": "cyan", "d": "bold"}


def diff(parser: ArgumentParser) -> None:
    on_worker(parser, _diff)
    _add_scope(parser, "default: the latest; for an isolated worker, all its unapplied work")
    parser.add_argument("--stat", action="store_true", help="list the files only")


def undo(parser: ArgumentParser) -> None:
    on_worker(parser, partial(_reverse, "undo", "Took back"))
    _add_scope(parser, "default: the latest that still stands")
    parser.add_argument("--yes", action="store_true", help="also revert files that no step named")


def redo(parser: ArgumentParser) -> None:
    on_worker(parser, partial(_reverse, "redo", "Brought back"))
    _add_scope(parser, "default: the one undone last")
    parser.set_defaults(yes=False)


def apply(parser: ArgumentParser) -> None:
    on_worker(parser, lambda arguments: _write("apply", "Applied", arguments))


def discard(parser: ArgumentParser) -> None:
    on_worker(parser, _discard)


def _add_scope(parser: ArgumentParser, default_run: str) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="only these files or folders")
    parser.add_argument("--run", type=int, metavar="N", help=default_run)


def _diff(arguments: Namespace) -> None:
    scope = {"worker": arguments.worker, "run": arguments.run, "paths": arguments.paths}
    found = gateway.call("changes.diff", **scope)
    if arguments.json:
        return print_json(found)
    for file in found["files"]:
        _show_file(file, stat=arguments.stat)
    for what in found["unmeasured"]:
        say(f"Not measured: {what}", "yellow", sys.stderr)
    if not found["files"]:
        what = f"changed no file in run {found['run']}" if found["run"] else "has no unapplied work"
        say(f"{arguments.worker} {what}.", None, sys.stderr)
    return None


def _show_file(file: dict[str, Any], *, stat: bool) -> None:
    marks = [] if file["named"] else ["no step of the worker named it"]
    if file["undone"]:
        marks.append("undone")
    line = change_line(file) if stat else f"# {change_line(file)}"
    if marks:
        say(f"{line}  ({'; '.join(marks)})", "yellow")
    elif stat:
        say(line)
    if not stat:
        _show_patch(file["text"])


def _show_patch(text: str) -> None:
    if not sys.stdout.isatty():  # In a pipe it must stay a patch, carriage returns and all.
        sys.stdout.write(text)
        return
    for line in text.removesuffix("\n").split("\n"):
        print(styled(line, _LINE_STYLES.get(line[:1])))


def _reverse(action: str, verb: str, arguments: Namespace) -> None:
    _write(action, verb, arguments, run=arguments.run, paths=arguments.paths, yes=arguments.yes)


def _write(action: str, verb: str, arguments: Namespace, **scope: Any) -> None:
    send = partial(gateway.call, f"changes.{action}", worker=arguments.worker, **scope)
    try:
        written = send()
    except ServiceError as error:
        if error.code != BUSY:
            raise
        say(f"{str(error).partition('. ')[0]}. Waiting for it.", "dim", sys.stderr)
        written = send(wait=True)
    lines = [f"  {change_line(change)}" for change in written["changes"]] or ["  No file changed."]
    headline = f"{written['worker']}: {verb} {written['subject']}."
    tell(arguments, written, "\n".join([headline, *lines]))


def _discard(arguments: Namespace) -> None:
    answer = gateway.call("changes.discard", worker=arguments.worker)
    tell(arguments, answer, f"The private copy of {arguments.worker} is deleted.")
