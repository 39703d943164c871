"""Real programs at exact versions, installed from their makers' packages.

`python -m cliworker.testing.pins FILE...` installs what a `pins.toml` lists. Tests then find it
with the functions here, which raise `NotInstalled` rather than skip.
"""

import os
import shutil
from pathlib import Path

from cliworker.testing.pins._pin import NotInstalled, Pin, PinError, read

__all__ = ["NotInstalled", "PinError", "path", "program", "python"]


def path(file: str | Path, name: str) -> list[Path]:
    """The folders to put on PATH to run the pin's programs."""
    return _installed(file, name).path()


def program(file: str | Path, name: str) -> Path:
    """The pin's first program. It may still need `path()` to find Node or Bun."""
    pin = _installed(file, name)
    found = shutil.which(pin.programs[0], path=os.pathsep.join(map(str, pin.path())))
    if found is None:
        raise PinError(f"{file}: [{name}] has no program {pin.programs[0]} in {pin.folder}.")
    return Path(found)


def python(file: str | Path, name: str) -> Path:
    """The interpreter of a PyPI pin's own virtual environment."""
    return _installed(file, name).python


def _installed(file: str | Path, name: str) -> Pin:
    pins = read(Path(file))
    if name not in pins:
        raise PinError(f"{file} has no [{name}]. It has: {', '.join(pins)}.")
    if not pins[name].installed:
        raise NotInstalled(
            f"{name} is not installed in {pins[name].folder}. "
            f'Run: python -m cliworker.testing.pins "{file}"'
        )
    return pins[name]
