"""Reading the batch files that npm, pnpm and Yarn install on Windows in place of a program."""

import re
from dataclasses import dataclass
from os.path import normpath
from pathlib import Path, PureWindowsPath

BATCH_SUFFIXES = (".cmd", ".bat")

# A shim's launch line ends in:  [INTERPRETER [OPTIONS]] "%dp0%\TARGET" %*
_TARGET = re.compile(r'"%(?:dp0%|~dp0)\\?([^"%]+)"\s+%\*\s*$')
_INTERPRETER = re.compile(r'@?("%_prog%"|\w+)((?:\s+-[^\s"%]+)*)')
_PROG = re.compile(r'SET "_prog=(\w+)(?:\.exe)?"', re.IGNORECASE)
_SIZE_LIMIT = 65536


@dataclass(frozen=True)
class Shim:
    target: Path
    interpreter: str | None = None
    options: tuple[str, ...] = ()


def read_shim(path: Path) -> Shim | None:
    """What a shim runs; None for any other batch file."""
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        text = file.read(_SIZE_LIMIT)
    # The last launch line is the one for an interpreter that is not beside the shim.
    for line in reversed(text.splitlines()):
        if found := _TARGET.search(line):
            target = Path(normpath(path.parent.joinpath(*PureWindowsPath(found[1]).parts)))
            return _shim(target, line[: found.start()].rpartition("&")[2].strip(), text)
    return None


def _shim(target: Path, launcher: str, text: str) -> Shim | None:
    if launcher in ("", "@"):
        return Shim(target) if target.suffix.lower() == ".exe" else None
    if not (found := _INTERPRETER.fullmatch(launcher)):
        return None
    names = _PROG.findall(text) if found[1] == '"%_prog%"' else [found[1]]
    return Shim(target, names[-1], tuple(found[2].split())) if names else None
