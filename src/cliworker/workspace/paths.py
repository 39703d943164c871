"""Paths as git gives them: relative, with forward slashes. A folder's ends in a slash."""

import os
from collections.abc import Container, Iterable, Iterator
from pathlib import Path

from cliworker.model.errors import Refused

NAMED = 10


def split(output: bytes) -> list[str]:
    return os.fsdecode(output).split("\0")[:-1]


def join(records: Iterable[str]) -> bytes:
    return os.fsencode("".join(f"{record}\0" for record in records))


def shown(path: str | Path) -> str:
    r"""A name that JSON can hold: a byte that is not UTF-8 reads `\xe9`."""
    return os.fsencode(path).decode(errors="backslashreplace")


def listed(names: list[str]) -> str:
    more = f" and {len(names) - NAMED} more" if len(names) > NAMED else ""
    return ", ".join(names[:NAMED]) + more


def folders_above(path: str) -> Iterator[str]:
    """`a/` and `a/b/` for `a/b/c`."""
    end = 0
    while end := path.find("/", end) + 1:
        yield path[:end]


def is_among(path: str, places: Container[str]) -> bool:
    """Whether `places` holds the path or a folder above it."""
    return path in places or any(folder in places for folder in folders_above(path))


def place(directory: Path, given: str) -> str:
    """A person's spelling of a file or folder, relative to the directory. "." is all of it."""
    path = Path(os.path.normpath(directory / given))
    if not path.is_relative_to(directory):
        path = path.parent.resolve() / path.name
    if not path.is_relative_to(directory):
        raise Refused(f"{shown(given)} is outside {shown(directory)}. Name a path inside it.")
    return shown(path.relative_to(directory).as_posix())


def places_of(path: str) -> set[str]:
    """Every `place` that selects this path."""
    name = shown(path)
    return {".", name, *(folder[:-1] for folder in folders_above(name))}
