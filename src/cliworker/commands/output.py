"""Writing to the terminal. Whatever passes through here is stripped of control codes."""

from __future__ import annotations

import io
import json
import os
import re
import sys

from cliworker.text import printable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace
    from collections.abc import Sequence
    from typing import TextIO

_STYLES = {"bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33, "cyan": 36}


def use_utf8() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def print_json(value: object) -> None:
    # Escaping all but ASCII keeps every control code from the terminal, and reads in any locale.
    sys.stdout.write(json.dumps(value) + "\n")


def styled(text: str, style: str | None, stream: TextIO | None = None) -> str:
    text = printable(text)
    plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    if style is None or plain or not (stream or sys.stdout).isatty():
        return text
    return f"\x1b[{_STYLES[style]}m{text}\x1b[0m"


def say(text: str = "", style: str | None = None, stream: TextIO | None = None) -> None:
    """A message. In a terminal, its long lines break between words."""
    quote(wrapped(text) if (stream or sys.stdout).isatty() else text, style, stream)


def quote(text: str, style: str | None = None, stream: TextIO | None = None) -> None:
    """Text that may be copied or approved, so its lines stay as they are."""
    print(styled(text, style, stream), file=stream or sys.stdout, flush=True)


def wrapped(text: str) -> str:
    width = columns()
    return "\n".join(_wrapped_line(line, width) for line in printable(text).split("\n"))


def _wrapped_line(line: str, width: int) -> str:
    if len(line) <= width:
        return line
    from textwrap import fill

    margin = line[: len(line) - len(line.lstrip(" │"))][: width // 2]
    # A `command` stays whole, so that it can be copied.
    line = re.sub(r"`[^`]*`", lambda command: command[0].replace(" ", "\0"), line)
    return fill(
        line, width, subsequent_indent=f"{margin}  ", break_long_words=False, break_on_hyphens=False
    ).replace("\0", " ")


def tell(arguments: Namespace, answer: object, words: str, *, exact: bool = False) -> None:
    """The answer with `--json`, else the words."""
    if arguments.json:
        print_json(answer)
    else:
        (quote if exact else say)(words)


def error(message: str) -> None:
    say(f"cliworker: {message}", "red", sys.stderr)


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """Aligned columns. In a terminal, the last one is cut to fit."""
    from rich.cells import cell_len, set_cell_size

    lines = [[" ".join(printable(cell).split()) for cell in row] for row in (header, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    room = columns() if sys.stdout.isatty() else sys.maxsize
    for number, cells in enumerate(lines):
        line = "  ".join(map(set_cell_size, cells, widths)).rstrip()
        line = line if cell_len(line) <= room else set_cell_size(line, room - 1) + "…"
        print(styled(line, "dim" if number == 0 else None))


def columns() -> int:
    from shutil import get_terminal_size

    return get_terminal_size().columns


def duration(seconds: float | None) -> str:
    if seconds is None:
        return ""
    if seconds < 60:
        return f"{seconds:.1f} s" if seconds < 10 else f"{seconds:.0f} s"
    minutes, rest = divmod(int(seconds), 60)
    return f"{minutes} min {rest} s" if minutes < 60 else f"{minutes // 60} h {minutes % 60} min"
