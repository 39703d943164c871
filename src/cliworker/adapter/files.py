"""A CLI's own files, which we only read, and the private ones that we hand to it."""

import json
import os
import re
from collections.abc import Mapping
from pathlib import Path

from cliworker.adapter.channel import Message
from cliworker.adapter.failure import CliFailure
from cliworker.adapter.launch import Settings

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


def save(settings: Settings, name: str, text: str) -> Path:
    settings.scratch.mkdir(mode=0o700, parents=True, exist_ok=True)
    file = settings.scratch / name
    file.touch(mode=0o600)
    file.write_text(text, "utf-8", "replace")
    return file
