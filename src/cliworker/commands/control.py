"""`stop`, `rename`, `remove`, `restore` and `trust`."""

from argparse import ArgumentParser, Namespace

from cliworker.commands import gateway
from cliworker.commands.output import add_json, tell
from cliworker.commands.parsers import on_worker
from cliworker.commands.result import show_verdict


def stop(parser: ArgumentParser) -> None:
    on_worker(parser, _stop)


def rename(parser: ArgumentParser) -> None:
    on_worker(parser, _rename)
    parser.add_argument("name", metavar="NAME", help="its new name")
    parser.add_argument("--title", help="its new title in the panel")


def remove(parser: ArgumentParser) -> None:
    on_worker(parser, _remove)


def restore(parser: ArgumentParser) -> None:
    on_worker(parser, _restore)


def trust(parser: ArgumentParser) -> None:
    parser.add_argument("--revoke", action="store_true", help="stop trusting it")
    add_json(parser)
    parser.set_defaults(handler=_trust)


def _stop(arguments: Namespace) -> None:
    answer = gateway.news("runs.stop", worker=arguments.worker)
    if answer["stopped"] and not arguments.json:
        show_verdict(answer["result"])
    else:
        tell(arguments, answer["result"], f"{arguments.worker} was not running.")


def _rename(arguments: Namespace) -> None:
    old, new = arguments.worker, arguments.name
    worker = gateway.call("workers.rename", worker=old, name=new, title=arguments.title)
    tell(arguments, worker, f"{old} is now {new}.")


def _remove(arguments: Namespace) -> None:
    name = arguments.worker
    worker = gateway.call("workers.remove", worker=name)
    tell(arguments, worker, f"{name} is in the trash. `cliworker restore {name}` brings it back.")


def _restore(arguments: Namespace) -> None:
    worker = gateway.call("workers.restore", worker=arguments.worker)
    tell(arguments, worker, f"{arguments.worker} is back.")


def _trust(arguments: Namespace) -> None:
    answer = gateway.call("project.trust", trusted=not arguments.revoke)
    verdict = "is trusted" if answer["trusted"] else "is not trusted"
    fate = "now runs" if answer["trusted"] else "is skipped"
    words = f"{answer['project']} {verdict}."
    if answer["files"]:
        words += f" Its CLI configuration {fate}: {', '.join(answer['files'])}."
    tell(arguments, answer, words)
