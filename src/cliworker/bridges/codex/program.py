"""Codex's program and its home."""

import os
import subprocess
from collections.abc import Sequence
from pathlib import Path

from cliworker.model.errors import Refused
from cliworker.text import one_line

TIMEOUT_SECONDS = 60


def codex_home() -> Path:
    return Path(os.environ.get("CODEX_HOME") or "~/.codex").expanduser().absolute()


def run(codex: Sequence[str], *arguments: str) -> None:
    """It runs in its own home, where no project's settings apply."""
    what = f"`codex {' '.join(arguments[:2])}`"
    try:
        done = subprocess.run(
            [*codex, *arguments],
            cwd=codex_home(),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=TIMEOUT_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise Refused(f"{what} did not finish: {error}.") from None
    if done.returncode:
        raise Refused(f"{what} failed: {one_line(done.stderr[-1000:], 1000)}")
