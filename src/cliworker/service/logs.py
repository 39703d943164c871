"""The service's log: JSON lines, rotated, with no prompt and no secret."""

import logging
import os
from io import TextIOWrapper
from logging.handlers import RotatingFileHandler
from pathlib import Path

_FILE_BYTES = 2 * 1024 * 1024


class _PrivateFile(RotatingFileHandler):
    def _open(self) -> TextIOWrapper:
        descriptor = os.open(self.baseFilename, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
        return open(descriptor, "a", encoding="utf-8")


def log_to(state: Path) -> None:
    logger = logging.getLogger("cliworker")
    logger.addHandler(_PrivateFile(state / "service.log", maxBytes=_FILE_BYTES, backupCount=2))
    logger.setLevel(logging.INFO)
    logger.propagate = False
    logging.raiseExceptions = False
