"""`log`."""

import sys
from argparse import ArgumentParser, Namespace

from cliworker.commands import gateway
from cliworker.commands.output import print_json
from cliworker.commands.transcript import Transcript


def log(parser: ArgumentParser) -> None:
    parser.add_argument("worker", metavar="WORKER")
    parser.add_argument("--follow", action="store_true", help="go on until the worker is idle")
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print one event a line")
    parser.add_argument(
        "--raw", action="store_true", help="add reasoning, tool output and the CLI's own messages"
    )
    parser.set_defaults(handler=_log)


def _log(arguments: Namespace) -> None:
    if arguments.follow and sys.stdout.isatty() and not arguments.json:
        from cliworker.commands.live import follow

        return follow(arguments.worker, raw=arguments.raw)
    transcript = Transcript(raw=arguments.raw)
    show = print_json if arguments.json else transcript.show
    until = "idle" if arguments.follow else "now"
    for update in gateway.stream("events.watch", worker=arguments.worker, until=until):
        for event in update["events"]:
            show(event)
        sys.stdout.flush()
    return transcript.end_line()
