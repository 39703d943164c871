"""Preparing a private copy, so that its checks run its own code and not the original's."""

import os
import tomllib
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from cliworker.workspace import disk
from cliworker.workspace.git import WINDOWS
from cliworker.workspace.project import Repository

_BIN = "Scripts" if WINDOWS else "bin"
_NEW_VENV = "python -m venv .venv" if WINDOWS else "python3 -m venv .venv"
_PIP_INSTALL = f"{Path('.venv', _BIN, 'python')} -m pip install"
_NODE_LOCKS = {
    "pnpm-lock.yaml": "pnpm install --frozen-lockfile",
    "yarn.lock": "yarn install --frozen-lockfile",
    "bun.lock": "bun install --frozen-lockfile",
    "bun.lockb": "bun install --frozen-lockfile",
    "package-lock.json": "npm ci",
    "npm-shrinkwrap.json": "npm ci",
}
_REQUIREMENTS = ("requirements.txt", "requirements-dev.txt", "requirements-test.txt")
_TEST_EXTRAS = ("dev", "test", "tests", "testing")

_SEARCH_PATHS = ("PATH", "PYTHONPATH", "NODE_PATH", "MYPYPATH")
# Each would lead git or an installer to the original's repository or packages.
_DROPPED = (
    *("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY"),
    *("VIRTUAL_ENV", "VIRTUAL_ENV_PROMPT", "UV_PROJECT_ENVIRONMENT", "UV_PROJECT", "POETRY_ACTIVE"),
    *("OLDPWD", "INIT_CWD", "npm_config_local_prefix"),
)


def suggest_setup(directory: Path) -> str | None:
    """A shell command that installs what a fresh copy needs, and writes no lock file."""
    commands = (_python_setup(directory), _node_setup(directory))
    return " && ".join(filter(None, commands)) or None


def copy_environment(env: Mapping[str, str], original: Path, copy: Path) -> dict[str, str]:
    """The caller's environment, for a worker, a check or the setup command in `copy`.

    The copy's own tools are put first before they exist, so that one environment serves all three.
    """
    original, copy = original.resolve(), copy.resolve()
    original_top, copy_top = _tops(original, copy)
    result = {name: value for name, value in env.items() if name not in _DROPPED}
    search = {name: env[name].split(os.pathsep) for name in _SEARCH_PATHS if env.get(name)}
    search = {name: [_moved(p, original_top, copy_top) for p in search[name]] for name in search}
    # In a monorepo, packages are installed in the subfolder or in any folder above it.
    folders = [folder for folder in (copy, *copy.parents) if folder.is_relative_to(copy_top)]
    tools = [str(f / name) for f in folders for name in (f".venv/{_BIN}", "node_modules/.bin")]
    search["PATH"] = tools + search.get("PATH", os.defpath.split(os.pathsep))
    # These come before an editable install of the original, in whichever Python runs the check.
    sources = [str(folder) for folder in _python_sources(folders)]
    search["PYTHONPATH"] = search.get("PYTHONPATH", []) + sources
    result |= {name: os.pathsep.join(dict.fromkeys(v)) for name, v in search.items() if v}
    # A copy that is no repository must not find one around the state folder.
    result["GIT_CEILING_DIRECTORIES"] = str(copy_top.parent)
    return result | {"PWD": str(copy), "POETRY_VIRTUALENVS_IN_PROJECT": "true"}


def _python_setup(directory: Path) -> str | None:
    pyproject = _pyproject(directory)
    offered = pyproject.get("project", {}).get("optional-dependencies", {})
    extras = [name for name in _TEST_EXTRAS if name in offered]
    if pyproject and (_root(directory, _is_uv_workspace) / "uv.lock").is_file():
        return " --extra ".join(["uv sync --frozen", *extras])
    if (directory / "poetry.lock").is_file():
        return " --extras ".join(["poetry install", *extras])
    groups = [name for name in _TEST_EXTRAS if name in pyproject.get("dependency-groups", {})]
    return _pip_setup(directory, extras, groups)


def _pip_setup(directory: Path, extras: list[str], groups: list[str]) -> str | None:
    targets = [f"-r {name}" for name in _REQUIREMENTS if (directory / name).is_file()]
    if _is_package(directory):
        targets.append(f'-e ".[{",".join(extras)}]"' if extras else "-e .")
    targets += [f"--group {name}" for name in groups]
    # The pip that comes with older Pythons does not know dependency groups.
    upgrade = [f'{_PIP_INSTALL} "pip>=25.1"'] if groups else []
    install = " ".join([_PIP_INSTALL, *targets])
    return " && ".join([_NEW_VENV, *upgrade, install]) if targets else None


def _node_setup(directory: Path) -> str | None:
    if not (directory / "package.json").is_file():
        return None
    root = _root(directory, _is_node_workspace)
    locked = (command for name, command in _NODE_LOCKS.items() if (root / name).is_file())
    return next(locked, "npm install --no-package-lock")


def _root(directory: Path, is_workspace: Callable[[Path], bool]) -> Path:
    """Where the lock file is. A monorepo keeps one for all its members."""
    repository = Repository.around(directory)
    top = repository.top if repository else directory
    folders = (f for f in (directory, *directory.parents) if f.is_relative_to(top))
    return next(filter(is_workspace, folders), directory)


def _is_uv_workspace(folder: Path) -> bool:
    return "workspace" in _pyproject(folder).get("tool", {}).get("uv", {})


def _is_node_workspace(folder: Path) -> bool:
    declared = b'"workspaces"' in disk.read(folder / "package.json")
    return declared or (folder / "pnpm-workspace.yaml").is_file()


def _pyproject(directory: Path) -> dict[str, Any]:
    with suppress(ValueError):
        return tomllib.loads(disk.read(directory / "pyproject.toml").decode("utf-8-sig"))
    return {}


def _is_package(directory: Path) -> bool:
    declared = _pyproject(directory).keys() & {"project", "build-system"}
    return bool(declared) or (directory / "setup.py").is_file()


def _python_sources(folders: list[Path]) -> list[Path]:
    return [f / "src" if _has_src_layout(f) else f for f in folders if _is_package(f)]


def _has_src_layout(folder: Path) -> bool:
    return (folder / "src").is_dir() and not (folder / "src" / "__init__.py").exists()


def _tops(original: Path, copy: Path) -> tuple[Path, Path]:
    """For a subfolder of a repository, the whole repository was copied."""
    repository = Repository.around(original)
    if repository:
        depth = len(original.relative_to(repository.top).parts)
        top = [copy, *copy.parents][min(depth, len(copy.parents))]
        if top.name == repository.top.name and Repository.at(top):
            return repository.top, top
    return original, copy


def _moved(entry: str, original: Path, copy: Path) -> str:
    place = Path(os.path.realpath(entry))
    if not os.path.isabs(entry) or place.is_relative_to(copy):
        return entry
    return str(copy / place.relative_to(original)) if place.is_relative_to(original) else entry
