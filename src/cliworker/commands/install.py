"""`install` and `uninstall`."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from typing import TypeVar

from cliworker.bridges.installer import INSTALLERS, installer_for
from cliworker.commands.output import add_json, tell
from cliworker.home import Home
from cliworker.model.errors import Refused

T = TypeVar("T")


def install(parser: ArgumentParser) -> None:
    _set_up(parser, _install)


def uninstall(parser: ArgumentParser) -> None:
    _set_up(parser, _uninstall)


def _set_up(parser: ArgumentParser, handler: Callable[[Namespace], None]) -> None:
    parser.add_argument("harness", choices=list(INSTALLERS))
    add_json(parser)
    parser.set_defaults(handler=handler)


def _install(arguments: Namespace) -> None:
    message = _perform(installer_for(arguments.harness).install)
    tell(arguments, {"harness": arguments.harness, "installed": True, "message": message}, message)


def _uninstall(arguments: Namespace) -> None:
    harness = arguments.harness
    removed = _perform(installer_for(harness).uninstall)
    words = f"The bridge for {harness} {'is removed' if removed else 'was not installed'}."
    tell(arguments, {"harness": harness, "installed": False, "removed": removed}, words)


def _perform(action: Callable[[Home], T]) -> T:
    try:
        return action(Home.find())
    except OSError as error:
        raise Refused(f"{error}. Mend that, and run this command again.") from None
