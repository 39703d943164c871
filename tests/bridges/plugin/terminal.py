"""A full-screen program in a tmux server of its own."""

import os
import signal
import tempfile
from contextlib import suppress
from pathlib import Path

from cliworker.testing.sandbox import is_alive, wait_until


class Terminal:
    def __init__(self, box, *command):
        self._box = box
        self._folder = tempfile.TemporaryDirectory()  # A socket's path has to be short.
        started = self._tmux("new", "-dP", "-F#{pane_pid}", "-x200", "-y50", *command)
        self.pid = int(started)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        """As in a crash: the program gets no chance to tidy up."""
        print(self.text().strip())
        with suppress(ProcessLookupError):
            os.kill(self.pid, signal.SIGKILL)
        wait_until(lambda: not is_alive(self.pid))
        self._tmux("kill-server")
        self._folder.cleanup()

    def text(self):
        return self._tmux("capture-pane", "-p")

    def see(self, text, times=1):
        wait_until(lambda: self.text().count(text) >= times)

    def press(self, *keys):
        """One at a time, each once the last has been drawn."""
        for key in keys:
            before = self._look()
            self._tmux("send", key)
            wait_until(lambda before=before: self._look() != before)

    def insist(self, action, until):
        """A program drops input that comes as it redraws, so do it again, as a person would."""
        for _ in range(10):
            action()
            with suppress(TimeoutError):
                return wait_until(lambda: until(self.text()), timeout=5)
        raise TimeoutError("The screen never showed the effect.")

    def accept(self, dialog):
        self.insist(lambda: self._tmux("send", "Enter"), until=lambda text: dialog not in text)

    def say(self, text):
        self._tmux("set-buffer", text, ";", "paste-buffer", "-p")
        self.see(text)
        self.press("Enter")

    def _look(self):
        """The screen with its colours, less the line whose dot blinks during a tool call."""
        lines = self._tmux("capture-pane", "-pe").split("\n")
        return [line for line in lines if "Calling" not in line]

    def _tmux(self, *arguments):
        return self._box.run("tmux", "-S", Path(self._folder.name, "tmux"), *arguments).stdout
