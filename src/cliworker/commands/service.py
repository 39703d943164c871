"""`service`. Neither action starts the service."""

import time
from argparse import ArgumentParser, Namespace
from typing import Any

from cliworker.commands import gateway
from cliworker.commands.output import add_json, tell
from cliworker.home import Home
from cliworker.model.errors import Refused

_NOT_RUNNING = {"running": False, "pid": None}
_EXIT_SECONDS = 30


def service(parser: ArgumentParser) -> None:
    parser.add_argument("action", nargs="?", choices=["status", "stop"], help="default: status")
    parser.add_argument("--force", action="store_true", help="stop active runs too")
    add_json(parser)
    parser.set_defaults(handler=_service)


def _service(arguments: Namespace) -> None:
    if arguments.action == "stop":
        was_running = stop_service(force=arguments.force)
        words = "The service has stopped." if was_running else "The service was not running."
        tell(arguments, _NOT_RUNNING, words)
    elif status := _request("status", {}):
        words = "The service runs as process {pid}: {active} active, {warm} warm.".format(**status)
        tell(arguments, status, words)
    else:
        tell(arguments, _NOT_RUNNING, "The service is not running. It starts when it is needed.")


def stop_service(*, force: bool) -> bool:
    """Returns once every process is gone. False if there was none."""
    import psutil

    status = _request("stop", {"caller": gateway.caller(), "force": force})
    if status is None:
        return False
    deadline = time.monotonic() + _EXIT_SECONDS
    try:
        process = psutil.Process(status["pid"])
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            if time.monotonic() > deadline:
                raise Refused(f"The service, process {status['pid']}, has not ended. Kill it.")
            time.sleep(0.005)
    except psutil.NoSuchProcess:
        pass
    return True


def _request(method: str, params: dict[str, Any]) -> Any:
    if (call := Home.find().client().connect()) is None:
        return None
    with call:
        call.send(method, params)
        return call.finish()
