"""A run's two time limits."""

from time import monotonic

import anyio

from cliworker.adapter.failure import CliFailure


class Clock:
    def __init__(self) -> None:
        self.last_sign = self._started = monotonic()
        self.commands: set[str] = set()
        """The steps that are running a command, which may rightly be silent."""
        self._paused_at: float | None = None

    def start(self) -> None:
        self.last_sign = self._started = monotonic()

    def pause(self) -> None:
        self._paused_at = self._paused_at or monotonic()

    def resume(self) -> None:
        if self._paused_at is not None:
            self.last_sign = monotonic()
            self._started += self.last_sign - self._paused_at
            self._paused_at = None

    @property
    def silence(self) -> float:
        return 0.0 if self._paused_at else monotonic() - self.last_sign

    async def expiry(self, timeout: float, stall_timeout: float) -> CliFailure:
        """Sleep until a limit is passed. Both only ever move away, so nothing need wake this."""
        while True:
            time_left = timeout - ((self._paused_at or monotonic()) - self._started)
            silence_left = stall_timeout - (0 if self.commands else self.silence)
            if time_left <= 0:
                return CliFailure("timeout", f"The run passed its limit of {timeout:g} s.")
            if silence_left <= 0:
                message = f"The CLI was silent for {stall_timeout:g} s with no command running."
                return CliFailure("stalled", message, retryable=True)
            await anyio.sleep(max(min(time_left, silence_left), 0.05))
