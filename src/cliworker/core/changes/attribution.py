"""Which changed files a worker's own steps named. The others may be someone else's edits."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from cliworker.model.event import Event

_WORD = re.compile(r""""([^"\n]*)"|'([^'\n]*)'""")
_BREAK = re.compile(r"""[\s"'`;|&<>()=,]+""")


def named_by_steps(events: Iterable[Event], directory: Path, paths: Iterable[str]) -> set[str]:
    """Reading a file, or being refused it, does not name it."""
    steps = {event.step.id: event.step for event in events if event.step}
    words: set[str] = set()
    for step in steps.values():
        if step.status != "denied" and step.kind in ("edit", "command"):
            words.update(step.paths, _words(step.title) if step.kind == "command" else ())
    named = {_relative(word, directory) for word in words if word}
    return {path for path in paths if path in named}


def _words(command: str) -> list[str]:
    quoted = [text for pair in _WORD.findall(command) for text in pair if text]
    nested = [text for outer in quoted for pair in _WORD.findall(outer) for text in pair]
    return [*quoted, *nested, *_BREAK.split(command)]


def _relative(word: str, directory: Path) -> str:
    path = Path(os.path.normpath(directory / word))
    inside = path.relative_to(directory) if path.is_relative_to(directory) else path
    return inside.as_posix()
