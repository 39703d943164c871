"""Instruction files, for a CLI that drops them along with the project's configuration."""

from collections.abc import Iterable
from pathlib import Path

from cliworker import limits
from cliworker.adapter.failure import CliFailure


def project_folders(directory: Path) -> list[Path]:
    """The folders from the project's root down to `directory`."""
    upwards = [directory, *directory.parents]
    root = next((depth for depth, it in enumerate(upwards) if (it / ".git").exists()), 0)
    return upwards[root::-1]


def read_instructions(file: Path, root: Path) -> str:
    """Empty unless the file is really in the project: a link could name a private one."""
    try:
        if not (file.is_file() and file.resolve().is_relative_to(root.resolve())):
            return ""
        with file.open(encoding="utf-8-sig", errors="replace") as stream:
            text = stream.read(limits.PROMPT_CHARS + 1)
    except OSError:
        return ""
    if len(text) > limits.PROMPT_CHARS:
        raise CliFailure("cli-error", f"{file} has over {limits.PROMPT_CHARS:,} characters.")
    return text


def quote_instructions(files: Iterable[tuple[Path, str]]) -> str:
    return "\n\n".join(f"Project instructions from {file}:\n\n{text}" for file, text in files)
