"""How hooks tell the monitor which conversation is open: `/clear` does not restart a monitor.

A loopback datagram works on every platform, and lets the monitor sleep. Its token is in a private
file, so nobody else can ring.
"""

import os
import socket

from cliworker.bridges.plugin.notes import Notes
from cliworker.home import Home

_LOOPBACK = "127.0.0.1"
_LONGEST = 1024


def ring(home: Home, chat: str) -> None:
    if bell := _bells(home).get(_claude()):
        with socket.socket(type=socket.SOCK_DGRAM) as line:
            line.sendto(f"{bell['token']} {chat}".encode(), (_LOOPBACK, bell["port"]))


class Doorbell:
    def __init__(self, home: Home) -> None:
        self._bells = _bells(home)
        self._token = os.urandom(16).hex()
        self._line = socket.socket(type=socket.SOCK_DGRAM)
        self._line.bind((_LOOPBACK, 0))
        self._bells.recent()
        self._bells.put(_claude(), {"port": self._line.getsockname()[1], "token": self._token})

    def wait(self) -> str:
        """The conversation that the next ring names."""
        while True:
            token, _, chat = self._line.recv(_LONGEST).decode(errors="replace").partition(" ")
            if token == self._token:
                return chat

    def remove(self) -> None:
        self._bells.pop(_claude())


def _bells(home: Home) -> Notes:
    return Notes(home, "claude-bells")


def _claude() -> str:
    return os.environ.get("CLAUDE_PID", "unknown")
