"""Replacing a small private file, so that a reader or a crash finds the old or the new."""

import os
import tempfile
from pathlib import Path


def replace_file(target: Path, text: str) -> None:
    descriptor, temporary = tempfile.mkstemp(dir=target.parent)
    try:
        with open(descriptor, "w", encoding="utf-8") as file:
            file.write(text)
        os.replace(temporary, target)
    except OSError:
        os.unlink(temporary)
        raise
