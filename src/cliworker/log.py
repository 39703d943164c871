"""Our log. It goes to the standard `cliworker` logger, which an embedding harness controls."""

import logging
import sys
import traceback
from functools import cache
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from structlog.stdlib import BoundLogger
    from structlog.typing import EventDict


@cache
def log() -> "BoundLogger":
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
        frames = traceback.extract_tb(error.__traceback__)
        entry["error"] = type(error).__name__
        entry["frames"] = [f"{frame.filename}:{frame.lineno} {frame.name}" for frame in frames]
    return entry
