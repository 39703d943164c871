"""Errors that carry a message for the person or the parent model."""

WORKERS_DO_NOT_DELEGATE = (
    "This is a cliworker worker, and workers do not delegate or approve. "
    "Do the work yourself, and do not retry."
)


class Refused(Exception):
    """A request was turned down and nothing changed. The message says what to do."""


class Conflict(Refused):
    """Files changed in ways that cannot be merged."""

    def __init__(self, message: str, paths: list[str]) -> None:
        super().__init__(message)
        self.paths = paths


class Unreachable(Refused):
    """The service went away or would not start. What was asked may or may not have been done."""


class Busy(Refused):
    """A directory's write lock is taken, and the caller did not offer to wait."""
