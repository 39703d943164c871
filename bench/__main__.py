"""`python -m bench [peers] [scale] [snapshots] [panel]`: print the figures, as Markdown."""

import os
import platform
import sys
from importlib import import_module

from bench.timing import heading, row

PARTS = ("peers", "scale", "snapshots", "panel")


def main(parts: list[str]) -> None:
    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    print(f"{machine}, Python {platform.python_version()}. Medians, with quartiles in brackets.")
    for part in parts or PARTS:
        if part not in PARTS:
            sys.exit(f"There is no benchmark {part!r}. Choose from: {', '.join(PARTS)}.")
        if figures := import_module(f"bench.{part}").measure():
            _show(part, figures)


def _show(part: str, figures: dict) -> None:
    table = {name: each if isinstance(each, dict) else {"": each} for name, each in figures.items()}
    heading(part, *next(iter(table.values())))
    for name, cells in table.items():
        row(name, *(f"{value:,.1f}" for value in cells.values()))


main(sys.argv[1:])
