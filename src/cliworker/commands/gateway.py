"""How a command reaches the service, and who it says is calling."""

from __future__ import annotations

import os

from cliworker.harnesses import HARNESSES, enclosing_harness
from cliworker.home import Home
from cliworker.model.errors import Refused
from cliworker.service.client import Receipts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from cliworker.service.ssh import Tunnel

tunnel: Tunnel | None = None
"""With `--host`, the way to the service there."""
receipts = Receipts()
"""Given once the command's output is written."""


def at_terminal() -> bool:
    return os.isatty(0) and os.isatty(2)


def caller() -> dict[str, Any]:
    try:
        directory = os.getcwd()
    except FileNotFoundError:
        raise Refused("The current directory is gone. Go to the project, and try again.") from None
    context = {"directory": directory, "environment": dict(os.environ), "can_ask": at_terminal()}
    harness = enclosing_harness(os.environ)
    if harness is None or at_terminal():
        return context
    chat = os.environ.get(HARNESSES[harness].chat)
    return {**context, "harness": harness, "chat": chat, "actor": "model"}


def call(name: str, /, **arguments: Any) -> Any:
    """Call a gateway method, and put any question that it raises to the person."""
    return _call(name, arguments, None)


def news(name: str, /, **arguments: Any) -> Any:
    """As `call`, for a result that the command prints and that may stand in for a notice."""
    return _call(name, arguments, receipts)


def stream(name: str, /, **arguments: Any) -> Iterator[Any]:
    if tunnel:
        yield from tunnel.stream(_params(name, arguments))
        return
    opened = Home.find().client().open("stream", _params(name, arguments), receipt=True)
    with receipts.holding(opened):
        yield from opened.items()


def _call(name: str, arguments: dict[str, Any], owed: Receipts | None) -> Any:
    service = tunnel or Home.find().client()
    return service.request_asking("call", _params(name, arguments), _ask, owed)


def _params(name: str, arguments: dict[str, Any]) -> dict[str, Any]:
    return {"caller": caller(), "name": name, "arguments": arguments}


def _ask(question: dict[str, Any]) -> dict[str, str] | None:
    from cliworker.commands.dialog import ask

    return ask(question)
