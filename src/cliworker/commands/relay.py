"""`relay`: the far end of `--host`. It supplies the environment and the directory."""

import base64
import json
import os
import sys
import threading
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from typing import Any

from cliworker.home import Home
from cliworker.model.errors import Refused
from cliworker.service.client import REFUSED, Call, ServiceError
from cliworker.service.ssh import GREETING

# They describe one link. Passed on, they would keep a warm process from serving the next.
_OF_THE_LINK = ("SSH_CLIENT", "SSH_CONNECTION", "SSH_AUTH_SOCK", "XDG_SESSION_ID")


def relay(parser: ArgumentParser) -> None:
    parser.add_argument("order", nargs="?", metavar="ORDER", help="a whole command, encoded")
    parser.set_defaults(handler=_relay)


def _relay(arguments: Namespace) -> None:
    if arguments.order:
        return _run_command(arguments.order)
    _write(GREETING)
    if not (line := sys.stdin.buffer.readline()).endswith(b"\n"):
        return None
    try:
        return _pass_on(**json.loads(line))
    except (ValueError, TypeError, KeyError):
        return _send(error={"code": REFUSED, "message": "That is no request for the relay."})
    except Refused as refusal:
        return _send(error={"code": REFUSED, "message": str(refusal)})
    except ServiceError as error:
        return _send(error={"code": error.code, "message": str(error), "data": error.data})


def _run_command(order: str) -> None:
    from cliworker.commands.main import main

    try:
        directory, *sys.argv[1:] = json.loads(base64.b32decode(order))
    except (ValueError, TypeError):
        raise Refused("That is no order for the relay. Use --host on the other machine.") from None
    _enter(directory)
    main()


def _pass_on(method: str, params: dict[str, Any]) -> None:
    _enter(params["caller"]["directory"])
    environment = {name: value for name, value in os.environ.items() if name not in _OF_THE_LINK}
    params["caller"] |= {"directory": os.getcwd(), "environment": environment}
    with Home.find().client().open(method, params) as call:
        threading.Thread(target=_close_with_link, args=(call,), daemon=True).start()
        for item in call.items():
            _send(item=item)
        _send(result=call.result)


def _enter(directory: str) -> None:
    try:
        os.chdir(os.path.expanduser(directory))
    except OSError as error:
        raise Refused(f"Cannot work in {directory} on that machine: {error.strerror}.") from None


def _close_with_link(call: Call) -> None:
    with suppress(OSError):
        os.read(0, 1)  # Unbuffered, so that this thread cannot hold up the exit.
    call.close()


def _send(**message: object) -> None:
    _write(json.dumps(message).encode() + b"\n")


def _write(line: bytes) -> None:
    sys.stdout.buffer.write(line)
    sys.stdout.buffer.flush()
