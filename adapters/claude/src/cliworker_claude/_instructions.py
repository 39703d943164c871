"""The instruction files that Claude Code would read in a trusted project."""

import re
from collections.abc import Iterator
from pathlib import Path

from cliworker.adapter.project import project_folders, quote_instructions, read_instructions

_NAMES = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")
_IMPORT = re.compile(r"(?:^|\s)@([\w./-]*\w)")
_IMPORT_DEPTH = 5
_NESTED = "A subfolder may have a CLAUDE.md of its own. Read it before you work there."


def instructions(directory: Path) -> str:
    folders = project_folders(directory)
    found: dict[Path, str] = {}
    for folder in folders:
        for file in _files(folder):
            _collect(file, folders[0], found, _IMPORT_DEPTH)
    return f"{quote_instructions(found.items())}\n\n{_NESTED}" if found else ""


def _files(folder: Path) -> Iterator[Path]:
    yield from [folder / it for it in _NAMES if (folder / it).exists()] or [folder / "AGENTS.md"]
    yield from sorted(folder.glob(".claude/rules/**/*.md"))


def _collect(file: Path, root: Path, found: dict[Path, str], depth: int) -> None:
    if not (text := read_instructions(file, root)) or file.resolve() in found:
        return
    found[file.resolve()] = text
    for name in _IMPORT.findall(text) if depth else ():
        _collect(file.parent / name, root, found, depth - 1)
