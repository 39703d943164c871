"""Labelled messages. Each line is `names | message`, with `-` for none and `@` before a worker."""

import hashlib
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from cliworker.core.routing import Route

# What the messages take to be configured, beside the known CLIs.
CLIS = {"codex-work": [], "aider": [], "goose": ["block goose"]}
WORKERS = ["codex-1", "agy-2", "docs", "tests", "reviewer", "auth-fix", "前端"]

PLAIN = Path(__file__).parent / "messages" / "plain.txt"
TRAINING = sorted(PLAIN.parent.glob("*.txt"))


class Message(NamedTuple):
    text: str
    asks: Route


def messages(files: Iterable[Path]) -> list[Message]:
    lines = (line for file in files for line in file.read_text(encoding="utf-8").splitlines())
    return [_message(*line.split(" | ", 1)) for line in lines]


def _message(label: str, text: str) -> Message:
    names = label.removeprefix("-").split()
    clis = [name for name in names if not name.startswith("@")]
    workers = [name[1:] for name in names if name.startswith("@")]
    return Message(text.replace("\\n", "\n"), Route(clis, workers))


def digest() -> str:
    """Kept with the weights, so that a test can tell when they are out of date."""
    return hashlib.sha256(ascii(messages(TRAINING)).encode()).hexdigest()
