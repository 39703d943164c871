"""The `cliworker` command."""

from __future__ import annotations

import os
import sys
from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from importlib import import_module

from cliworker import __version__
from cliworker.commands import elsewhere, gateway, output
from cliworker.commands.parsers import describe
from cliworker.commands.registry import COMMANDS
from cliworker.model.errors import Refused
from cliworker.service.client import CONFLICT, UNREACHABLE, ServiceError
from cliworker.text import suggestion

REFUSED_EXIT = 2
INTERRUPTED_EXIT = 130


def main() -> None:
    output.use_utf8()
    try:
        with gateway.receipts:
            code = _execute(*elsewhere.take_host(sys.argv[1:]))
            sys.stdout.flush()
    except KeyboardInterrupt:
        code = INTERRUPTED_EXIT
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        code = 1
    sys.exit(code)


def full_parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="cliworker",
        description=f"Run coding CLIs as named background workers.\n{elsewhere.HELP}",
        epilog='examples:\n  cliworker doctor\n  cliworker run codex "Fix the login bug"',
        formatter_class=RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, (_, summary, _) in COMMANDS.items():
        _set_up(name, commands.add_parser(name, help=summary))
    return parser


def _parse(arguments: list[str]) -> Namespace:
    name = arguments[0] if arguments else "--help"
    if name in COMMANDS:  # Setting up every command would import them all.
        return _set_up(name, ArgumentParser(prog=f"cliworker {name}")).parse_args(arguments[1:])
    if not name.startswith("-"):
        near = suggestion(name, list(COMMANDS))
        output.error(f"There is no command {name!r}.{near} See `cliworker --help`.")
        sys.exit(REFUSED_EXIT)
    return full_parser().parse_args(arguments or [name])


def _set_up(name: str, parser: ArgumentParser) -> ArgumentParser:
    target, summary, example = COMMANDS[name]
    module, function = target.split(":")
    describe(parser, summary, f"cliworker {example}")
    getattr(import_module(f"cliworker.commands.{module}"), function)(parser)
    return parser


def _execute(host: str | None, words: list[str]) -> int:
    arguments = _parse(words)
    try:
        if host is not None:
            return int(elsewhere.run_on(host, words, arguments) or 0)
        return int(arguments.handler(arguments) or 0)
    except (Refused, ServiceError) as refusal:
        output.error(str(refusal))
        if getattr(arguments, "json", False):
            output.print_json({"error": str(refusal)})
        return 1 if getattr(refusal, "code", None) in (CONFLICT, UNREACHABLE) else REFUSED_EXIT
