"""`route`."""

from argparse import ArgumentParser, Namespace

from cliworker.commands import gateway
from cliworker.commands.output import add_json, tell
from cliworker.commands.task import read_text


def route(parser: ArgumentParser) -> None:
    parser.add_argument("text", metavar="TEXT", help="the message; - reads it from standard input")
    add_json(parser)
    parser.set_defaults(handler=_route)


def _route(arguments: Namespace) -> None:
    text = read_text("-") if arguments.text == "-" else arguments.text
    decision = gateway.call("route", text=text)
    tell(arguments, decision, decision["instruction"] or "It asks for no CLI, so nothing is added.")
