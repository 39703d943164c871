"""A CLI's own files, which we only read, and the private ones that we hand to it."""

import json
import os
import re
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from cliworker.adapter.channel import Message
from cliworker.adapter.failure import CliFailure
from cliworker.adapter.launch import Launch, Settings

_STRING_OR_COMMENT = re.compile(r'("(?:\\.|[^"\\])*"?)|//[^\n]*|/\*.*?(?:\*/|\Z)', re.DOTALL)


def home(environment: Mapping[str, str]) -> Path:
    return Path(environment.get("USERPROFILE" if os.name == "nt" else "HOME") or Path.home())


def folder(environment: Mapping[str, str], variable: str, default: str = "") -> Path:
    """The folder that the variable names, else `default` under the person's home."""
    return Path(environment.get(variable) or home(environment) / default)


def read(file: Path) -> Message:
    """A JSON object that may hold comments; empty if the file is missing."""
    try:
        text = _STRING_OR_COMMENT.sub(r"\1", file.read_text("utf-8-sig"))
        return {**json.loads(text.strip() or "{}")}
    except FileNotFoundError:
        return {}
    except (OSError, TypeError, ValueError) as error:
        raise CliFailure("cli-error", f"Could not read {file}: {error}.") from error


def peek(file: Path, *keys: str) -> Message:
    """The object at `keys`; empty if anything is amiss, which the CLI itself will report."""
    try:
        found = read(file)
        for key in keys:
            found = {**found[key]}
    except (CliFailure, KeyError, TypeError):
        return {}
    return found


def parse(data: bytes) -> object:
    """A piece of a CLI's own record, as JSON; None if it is broken or half written."""
    try:
        return json.loads(data)
    except ValueError:
        return None


class Tail:
    """Follows a file that a CLI appends lines to. One that cannot be read has none."""

    def __init__(self, file: Path) -> None:
        self._file = file
        self._offset = file.stat().st_size if file.exists() else 0

    def lines(self) -> Iterator[bytes]:
        """The whole lines that were added since the last call."""
        with suppress(OSError), self._file.open("rb") as file:
            file.seek(self._offset)
            while (line := file.readline()).endswith(b"\n"):
                self._offset += len(line)
                yield line


def save(settings: Settings, name: str, text: str) -> Path:
    settings.scratch.mkdir(mode=0o700, parents=True, exist_ok=True)
    file = settings.scratch / name
    file.touch(mode=0o600)
    file.write_text(text, "utf-8", "replace")
    return file


def temporary_folder(launch: Launch) -> Path:
    """A private folder for files that may hold secrets. It goes when the launch closes."""
    path = Path(tempfile.mkdtemp(prefix=launch.settings.temporary_prefix))
    launch.on_close(lambda: shutil.rmtree(path, ignore_errors=True))
    return path
