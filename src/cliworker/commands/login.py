"""`login` and `logout`."""

import sys
from argparse import ArgumentParser, Namespace
from functools import partial

from cliworker.commands import gateway
from cliworker.commands.interactive import hand_over
from cliworker.commands.output import say


def login(parser: ArgumentParser) -> None:
    _set_up(parser, "login")


def logout(parser: ArgumentParser) -> None:
    _set_up(parser, "logout")


def _set_up(parser: ArgumentParser, action: str) -> None:
    parser.add_argument("cli", metavar="CLI")
    parser.set_defaults(handler=partial(_sign, action))


def _sign(action: str, arguments: Namespace) -> int:
    for update in gateway.stream("clis.sign", cli=arguments.cli, action=action):
        if "run" in update:
            return hand_over(update["run"])
        say(f"Waiting for {', '.join(update['waits_for'])} to end.", "dim", sys.stderr)
    return 1
