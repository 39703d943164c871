"""Collecting a session's history within the limits."""

from cliworker import limits
from cliworker.adapter.failure import CliFailure
from cliworker.adapter.turn import Said


class History:
    def __init__(self) -> None:
        self.entries: list[Said] = []
        self._bytes = 0

    def add(self, said: Said) -> None:
        """Raises past the limits, since part of a history would pass for the whole."""
        shown = f"{said.step.title}{said.step.output or ''}" if said.step else said.text
        self._bytes += len(shown.encode(errors="replace"))
        self.entries.append(said)
        if self._bytes > limits.HISTORY_BYTES or len(self.entries) > limits.HISTORY_UPDATES:
            size = f"{limits.HISTORY_BYTES // limits.MIB} MiB or {limits.HISTORY_UPDATES:,} entries"
            raise CliFailure("cli-error", f"The session's history is over {size}.")
