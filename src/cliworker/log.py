"""Our log. It goes to the standard `cliworker` logger, which an embedding harness controls."""

import logging
import sys
import traceback
from functools import cache
from typing import TYPE_CHECKING, Any, cast

if TYPE_CHECKING:
    from structlog.stdlib import BoundLogger
    from structlog.typing import EventDict


class _Mute:
    def __getattr__(self, level: str) -> Any:
        return lambda *_, **__: None


def log() -> "BoundLogger":
    """It is called while other faults are being handled, so it must not add one."""
    try:
        return _logger()
    except (OSError, ImportError):  # Out of descriptors, or in the middle of an upgrade.
        return cast("BoundLogger", _Mute())


@cache
def _logger() -> "BoundLogger":
    """Importing structlog takes longer than a whole turn, so it waits for the first entry."""
    import structlog

    processors: list[Any] = [
        structlog.processors.add_log_level,
        structlog.processors.TimeStamper("iso"),
        _frames_only,
        structlog.processors.JSONRenderer(),
    ]
    logger: BoundLogger = structlog.wrap_logger(
        logging.getLogger("cliworker"), processors, structlog.BoundLogger
    )
    return logger


def _frames_only(logger: object, level: str, entry: "EventDict") -> "EventDict":
    """An exception's message may quote a prompt or a key. Its type and place cannot."""
    if entry.pop("exc_info", None) and (error := sys.exception()):
        while isinstance(error, ExceptionGroup):
            error = error.exceptions[0]
        frames = traceback.extract_tb(error.__traceback__)
        entry["error"] = type(error).__name__
        entry["frames"] = [f"{frame.filename}:{frame.lineno} {frame.name}" for frame in frames]
    return entry
