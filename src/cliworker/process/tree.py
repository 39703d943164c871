"""Starting a CLI so that everything it starts can be ended."""

import errno
import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from . import native
from .base import ProcessTree
from .find import search_path
from .keeper import MARKER
from .survivors import Survivor

__all__ = ["MARKER", "ProcessTree", "Survivor", "adopt_orphans", "end_marked", "start"]


async def start(
    argv: Sequence[str], *, cwd: Path, env: Mapping[str, str], marker: str
) -> ProcessTree:
    """Run `argv` in a session of its own, with exactly `env` and the marker, and three pipes.

    A bare program name is looked up in `env`'s PATH. Raises OSError if it cannot be run.
    """
    env = {**env, MARKER: marker}
    _check_text(argv, env)
    return await native.Tree.start([_locate(argv[0], env), *argv[1:]], cwd, env)


def adopt_orphans() -> None:
    """Inherit the processes of any keeper that dies. For the service, never for a harness."""
    native.adopt_orphans()


async def end_marked(marker: str) -> list[Survivor]:
    """End what is left of trees with this marker, when their service and keeper are both dead."""
    return await native.end_marked(marker)


def _check_text(argv: Sequence[str], env: Mapping[str, str]) -> None:
    if any("\0" in text for text in (*argv, *env, *env.values())):
        raise OSError(errno.EINVAL, "An argument or variable holds a NUL character", argv[0])
    if any(not name or "=" in name[1:] for name in env):
        raise OSError(errno.EINVAL, "A variable's name is empty or holds '='", argv[0])


def _locate(program: str, env: Mapping[str, str]) -> str:
    if os.path.dirname(program):
        return program
    if found := next(search_path([program], env), None):
        return str(found)
    raise FileNotFoundError(errno.ENOENT, "Not found on PATH", program)
