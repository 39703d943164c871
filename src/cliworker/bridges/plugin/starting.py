"""MCP servers that have not yet listed their tools.

A harness gives an optional server a moment, then sends its first request without the tools. A
required one would stop the harness from starting once this interpreter is gone. So ours is
optional, and a hook waits for it.
"""

import os
import time

from cliworker.bridges.plugin.notes import Notes
from cliworker.home import Home

_LONGEST_SECONDS = 20
_PAUSE_SECONDS = 0.02


class Starting:
    def __init__(self, home: Home) -> None:
        self._notes = Notes(home, "starting")

    def begin(self) -> None:
        self._notes.put(str(os.getpid()), time.time())

    def end(self) -> None:
        self._notes.pop(str(os.getpid()))

    def wait(self) -> None:
        for pid in self._notes.recent():
            from psutil import pid_exists

            while began := self._notes.get(pid):
                if time.time() > began + _LONGEST_SECONDS or not pid_exists(int(pid)):
                    self._notes.pop(pid)
                time.sleep(_PAUSE_SECONDS)
