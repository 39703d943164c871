"""Waking Codex with `codex queue`. The queue is on disk: a closed thread hears when it resumes."""

import os
from contextlib import suppress
from functools import partial
from pathlib import Path

import psutil

from cliworker.bridges.codex import courier, program
from cliworker.bridges.codex.hook import Details
from cliworker.bridges.plugin.notes import Notes
from cliworker.bridges.standing import StandingCall, watch_inbox
from cliworker.home import Home

_INHERITED = 16


class Waker:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._awaited = Notes(home, "codex-threads")
        self._watches: dict[str, StandingCall] = {}
        Details(home).notes.recent()
        # A resumed thread tells us nothing until its first prompt, so earlier watches carry over.
        ours = str(program.codex_home())
        earlier = [chat for chat in self._awaited.recent() if self._awaited.get(chat) == ours]
        for chat in earlier[:_INHERITED]:
            self._open(chat)

    def watch(self, chat: str) -> None:
        with suppress(OSError):  # It only carries the watch across a restart.
            self._awaited.put(chat, str(program.codex_home()))
        if chat in self._watches:
            self._watches[chat].renew()
        else:
            self._open(chat)

    def _open(self, chat: str) -> None:
        caller = {"directory": self._home.state, "harness": "codex", "chat": chat}
        wake = partial(courier.send, self._home, _our_codex(), caller)
        self._watches[chat] = watch_inbox(self._home.client(), caller, wake)


def _our_codex() -> str:
    """The one that started us, which need not be on PATH."""
    with suppress(psutil.Error):
        for ancestor in psutil.Process().parents():
            path = ancestor.exe()
            if Path(path).stem == "codex" and os.path.exists(path):
                return path
    return "codex"
