"""Writes that a CLI's sandbox stopped, which the CLI shows only as failed commands."""

import re

from cliworker.adapter.turn import Reporter

_REFUSAL = re.compile("read-only file system|operation not permitted", re.IGNORECASE)


class BlockedCommands:
    """One turn's blocked commands, less those that the model went on to ask permission for."""

    def __init__(self) -> None:
        self._commands: dict[str, str] = {}

    def failed(self, step: str, command: str, output: str) -> bool:
        """Whether the sandbox is why the command failed."""
        if blocked := bool(_REFUSAL.search(output)):
            self._commands[step] = command
        return blocked

    def asked(self, command: str) -> None:
        """Trying first and asking second is the normal way, so the answer alone counts."""
        program = _program(command)
        self._commands = {
            step: blocked
            for step, blocked in self._commands.items()
            if program not in re.split(r"[\s\"'`;&|()]+", blocked)
        }

    def report(self, reporter: Reporter) -> None:
        for step, command in self._commands.items():
            reporter.denial(command, step)


def _program(command: str) -> str:
    return next(iter(command.split()), "")
