"""Finding a CLI's program, in places that a project cannot supply."""

import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from cliworker.model.errors import Refused

from .shims import BATCH_SUFFIXES, read_shim

WINDOWS = sys.platform == "win32"

_WINDOWS_SUFFIXES = (".exe", ".com", *BATCH_SUFFIXES)
_VARIABLE = re.compile(r"^(~)(?=[/\\]|$)|\$(\w+)|\$\{(\w+)\}|%([\w()]+)%")


class ProgramMissing(Refused):
    """A CLI's program is not there or cannot be run."""


def find_program(
    *,
    configured: Sequence[str] | None,
    names: Sequence[str],
    folders: Sequence[str],
    env: Mapping[str, str],
    accept: Callable[[Path], bool] = lambda path: True,
) -> list[str]:
    """The start of the argv that runs a CLI: as configured, else from PATH, else from `folders`.

    `accept` tells the CLI from another program of the same name. It is not asked about a
    configured program.
    """
    if configured:
        return [*_command(_configured_program(configured[0], env), env), *configured[1:]]
    for program in _search(names, [*_path_entries(env), *_expand_all(folders, env)]):
        if accept(program):
            return _command(program, env)
    places = " or in ".join(["on PATH", ", ".join(folders)] if folders else ["on PATH"])
    raise ProgramMissing(f"{' or '.join(names)} was not found {places}.")


def search_path(names: Sequence[str], env: Mapping[str, str]) -> Iterator[Path]:
    """The programs with these names in the absolute folders of `env`'s PATH, best first."""
    return _search(names, _path_entries(env))


def _configured_program(program: str, env: Mapping[str, str]) -> Path:
    path = Path(program)
    if not (path.is_absolute() and path.exists()):
        path = Path(_expand(program, env) or program)
    if path.is_absolute():
        found, problem = _search([path.name], [str(path.parent)]), _diagnose(path)
    elif path.name == program:
        found, problem = search_path([program], env), "is not on PATH"
    else:
        found, problem = iter(()), "is not a full path"
    if first := next(found, None):
        return first
    raise ProgramMissing(f"The configured command {program} {problem}.")


def _diagnose(path: Path) -> str:
    if os.path.isdir(path):
        return "is a folder"
    return "is not executable" if os.path.exists(path) else "does not exist"


def _command(program: Path, env: Mapping[str, str]) -> list[str]:
    # Windows runs batch files through cmd.exe, which would interpret the arguments.
    if not (WINDOWS and program.suffix.lower() in BATCH_SUFFIXES):
        return [str(program)]
    shim = read_shim(program)
    if shim is None or not shim.target.is_file():
        raise ProgramMissing(
            f"{program} is a batch file that leads to no program. Install the CLI again, or set "
            "`command` in the config to the program that it should start."
        )
    if shim.interpreter is None:
        return [str(shim.target)]
    places = [str(program.parent), *_path_entries(env)]
    if interpreter := next(_search([f"{shim.interpreter}.exe"], places), None):
        return [str(interpreter), *shim.options, str(shim.target)]
    raise ProgramMissing(f"{program} needs {shim.interpreter}, which is not on PATH. Install it.")


def _search(names: Sequence[str], folders: Iterable[str]) -> Iterator[Path]:
    for folder in dict.fromkeys(folders):
        if os.path.isabs(folder):
            candidates = (Path(folder, file) for name in names for file in _file_names(name))
            yield from filter(_is_program, candidates)


def _file_names(name: str) -> list[str]:
    if WINDOWS and not name.lower().endswith(_WINDOWS_SUFFIXES):
        return [name + suffix for suffix in _WINDOWS_SUFFIXES]
    return [name]


def _is_program(path: Path) -> bool:
    return os.path.isfile(path) and (WINDOWS or os.access(path, os.X_OK))


def _path_entries(env: Mapping[str, str]) -> list[str]:
    path = _variable("PATH", env)
    return [entry.strip('"') for entry in path.split(";")] if WINDOWS else path.split(":")


def _expand_all(folders: Sequence[str], env: Mapping[str, str]) -> list[str]:
    return [expanded for folder in folders if (expanded := _expand(folder, env))]


def _expand(path: str, env: Mapping[str, str]) -> str | None:
    """`path` with `~`, `$NAME`, `${NAME}` and `%NAME%` filled in; None if one is not set."""

    def value(match: re.Match[str]) -> str:
        name = match[match.lastindex or 0]
        return _variable(("USERPROFILE" if WINDOWS else "HOME") if name == "~" else name, env)

    return _VARIABLE.sub(value, path) if all(map(value, _VARIABLE.finditer(path))) else None


def _variable(name: str, env: Mapping[str, str]) -> str:
    if WINDOWS:
        return next((value for key, value in env.items() if key.upper() == name.upper()), "")
    return env.get(name, "")
