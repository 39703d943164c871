"""The parser of a command that manages a list of named things."""

from argparse import SUPPRESS, ArgumentParser, Namespace
from collections.abc import Callable

from cliworker.commands.output import add_json

Handler = Callable[[Namespace], None]


class Actions:
    """`list` is the first action, and the default."""

    def __init__(self, parser: ArgumentParser, lister: Handler, summary: str) -> None:
        add_json(parser)
        parser.set_defaults(handler=lister)
        self._actions = parser.add_subparsers(metavar="ACTION")
        self._add("list", lister, f"{summary} (the default)")

    def on_name(self, action: str, handler: Handler, summary: str) -> ArgumentParser:
        parser = self._add(action, handler, summary)
        parser.add_argument("name", metavar="NAME")
        return parser

    def _add(self, action: str, handler: Handler, summary: str) -> ArgumentParser:
        parser = self._actions.add_parser(action, help=summary, description=summary)
        # With a default, this would overrule a --json that came before the action.
        parser.add_argument("--json", action="store_true", default=SUPPRESS, help="print JSON")
        parser.set_defaults(handler=handler)
        return parser
