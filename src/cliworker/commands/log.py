"""`log`."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from typing import Any

from cliworker.commands import gateway
from cliworker.commands.output import print_json
from cliworker.commands.transcript import Transcript


def log(parser: ArgumentParser) -> None:
    parser.add_argument("worker", metavar="WORKER")
    parser.add_argument("--follow", action="store_true", help="go on until the worker is idle")
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print one event a line")
    form.add_argument("--markdown", action="store_true", help="export it as Markdown")
    parser.add_argument(
        "--raw", action="store_true", help="add reasoning, tool output and the CLI's own messages"
    )
    parser.set_defaults(handler=_log)


def _log(arguments: Namespace) -> None:
    if arguments.markdown:
        return _export(arguments)
    if arguments.follow and sys.stdout.isatty() and not arguments.json:
        from cliworker.commands.live import follow

        return follow(arguments.worker, raw=arguments.raw)
    transcript = Transcript(raw=arguments.raw)
    show = print_json if arguments.json else transcript.show
    for event in _events(arguments):
        show(event)
    return transcript.end_line()


def _export(arguments: Namespace) -> None:
    from cliworker.commands.markdown import paragraphs

    for paragraph in paragraphs(arguments.worker, _events(arguments), raw=arguments.raw):
        print(paragraph, end="\n\n")


def _events(arguments: Namespace) -> Iterator[dict[str, Any]]:
    until = "idle" if arguments.follow else "now"
    for update in gateway.stream("events.watch", worker=arguments.worker, until=until):
        yield from update["events"]
        sys.stdout.flush()
