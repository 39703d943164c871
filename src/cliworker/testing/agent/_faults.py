"""Actions that misbehave."""

from __future__ import annotations

import os
import sys

from cliworker.testing.agent._script import action
from cliworker.testing.agent._turn import Turn
from cliworker.testing.agent._wire import RpcError, write


@action
def error(turn: Turn, message: str, *, code: int = -32603, data: object = None) -> None:
    """Answer with a JSON-RPC error, and play no further."""
    raise RpcError(code, message, data)


@action
def auth_error(turn: Turn) -> None:
    raise RpcError(-32000, "Authentication required")


@action
def quota_error(turn: Turn) -> None:
    """ACP has no code for this, so agents pass on their provider's words."""
    raise RpcError(-32603, "Internal error", {"details": "429 You have reached your usage limit."})


@action
def exit_with(turn: Turn, code: int = 0, stderr: str = "") -> None:
    """Exit at once, with no clean-up."""
    _complain(stderr)
    os._exit(code)


@action
def stderr(turn: Turn, text: str) -> None:
    _complain(text)


@action
def stall(turn: Turn) -> None:
    """Go silent until cancelled."""
    turn.wait()


@action
def ignore_stop(turn: Turn) -> None:
    """From now on ignore cancels, SIGTERM, SIGINT and the end of input."""
    import signal

    turn.wire.stubborn = True
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    signal.signal(signal.SIGINT, signal.SIG_IGN)


@action
def raw(turn: Turn, content: bytes) -> None:
    """Put exactly these bytes on stdout; no newline is added."""
    write(content)


@action
def long_line(turn: Turn, size: int = 20_000_000) -> None:
    """Say `size` letters x in a single frame."""
    turn.say("x" * size)


@action
def endless_line(turn: Turn) -> None:
    """Write without a newline for as long as the client reads."""
    while True:
        write(b"x" * 65536)


@action
def echo_stdin(turn: Turn) -> None:
    """For `on_start`: read to the end of input and print it, as a one-shot CLI might."""
    write(sys.stdin.buffer.read())


def _complain(text: str) -> None:
    sys.stderr.buffer.write(text.encode())
    sys.stderr.buffer.flush()
