"""The shapes that several commands' parsers share."""

from argparse import SUPPRESS, ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Callable

from cliworker.commands.output import add_json

Handler = Callable[[Namespace], int | None]


def describe(parser: ArgumentParser, summary: str, example: str) -> None:
    parser.description, parser.epilog = f"{summary}.", f"example:\n  {example}"
    parser.formatter_class = RawDescriptionHelpFormatter


def on_worker(parser: ArgumentParser, handler: Handler) -> None:
    parser.add_argument("worker", metavar="WORKER")
    add_json(parser)
    parser.set_defaults(handler=handler)


class Actions:
    """A command with several actions. The one given here is the default."""

    def __init__(self, parser: ArgumentParser, action: str, handler: Handler, summary: str) -> None:
        add_json(parser)
        parser.set_defaults(handler=handler)
        self._actions = parser.add_subparsers(metavar="ACTION")
        self.add(action, handler, f"{summary} (the default)")

    def add(
        self, action: str, handler: Handler, summary: str, *operands: str, example: str = ""
    ) -> ArgumentParser:
        """`example` is what follows the action's name."""
        parser = self._actions.add_parser(action, help=summary)
        describe(parser, summary[0].upper() + summary[1:], f"{parser.prog} {example}".rstrip())
        for operand in operands:
            parser.add_argument(operand, metavar=operand.upper())
        # With a default, this would overrule a --json that came before the action.
        parser.add_argument("--json", action="store_true", default=SUPPRESS, help="print JSON")
        parser.set_defaults(handler=handler, action=action)
        return parser
