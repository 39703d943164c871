"""Handing the terminal to a CLI's own interface."""

import signal
import subprocess
from typing import Any

from cliworker.model.errors import Refused


def hand_over(invocation: dict[str, Any]) -> int:
    """Ctrl-C is the program's to handle: we stay until it ends, and so does our hold."""
    command, environment = invocation["command"], invocation["environment"]
    previous = signal.signal(signal.SIGINT, lambda number, frame: None)
    try:
        return int(subprocess.call(command, env=environment, cwd=invocation["directory"]) != 0)
    except OSError as error:
        raise Refused(f"Cannot start {command[0]}: {error.strerror}.") from None
    finally:
        signal.signal(signal.SIGINT, previous)
