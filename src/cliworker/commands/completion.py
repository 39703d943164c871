"""`completion`."""

from argparse import ArgumentParser, Namespace


def completion(parser: ArgumentParser) -> None:
    parser.add_argument("shell", choices=["bash", "zsh", "tcsh"])
    parser.set_defaults(handler=_completion)


def _completion(arguments: Namespace) -> None:
    import shtab

    from cliworker.commands.main import full_parser

    print(shtab.complete(full_parser(), arguments.shell))
