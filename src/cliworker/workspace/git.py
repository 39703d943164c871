"""Running git with none of the person's or the project's commands in reach."""

import os
import shutil
import subprocess
import sys
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from cliworker.model.errors import Refused

_SEALED = {
    "LC_ALL": "C",
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_ATTR_NOSYSTEM": "1",
    # A partial clone would fetch what it lacks, through commands that its config names.
    "GIT_ALLOW_PROTOCOL": "",
    "GIT_NO_LAZY_FETCH": "1",
    # Or glibc gives zlib's memory back after every file, which doubles a first snapshot's time.
    "MALLOC_TOP_PAD_": "1048576",
    **{name: os.environ[name] for name in ("SYSTEMROOT", "TEMP") if name in os.environ},
}
_NO_WINDOW = getattr(subprocess, "CREATE_NO_WINDOW", 0)
WINDOWS = sys.platform == "win32"


class GitFailed(Refused):
    """Git ended with an error."""


def find_git(env: Mapping[str, str]) -> str:
    program = shutil.which("git", path=env.get("PATH", os.defpath))
    if program is None:
        raise Refused("git was not found. Install it, or put it on PATH.")
    return os.path.abspath(program)


def make_repository(folder: Path, env: Mapping[str, str]) -> None:
    """An empty and private one, so that nobody takes the folder for part of one around it."""
    Git(find_git(env), folder)("init", "--quiet", "--template=", "--shared=0600")


@dataclass(frozen=True)
class Git:
    """Git, bound to one folder and one set of variables. Nothing is inherited."""

    program: str
    cwd: Path
    env: Mapping[str, str] = field(default_factory=dict)
    options: tuple[str, ...] = ()

    def using(self, **env: str | Path) -> "Git":
        return replace(self, env={**self.env, **{key: str(env[key]) for key in env}})

    def __call__(self, *args: str, stdin: bytes = b"") -> bytes:
        return checked(self.run(*args, stdin=stdin)).stdout

    def line(self, *args: str) -> str:
        return self(*args).decode().strip()

    def run(
        self, *args: str, stdin: bytes = b"", seconds: float = 600
    ) -> subprocess.CompletedProcess[bytes]:
        with self.start(*args) as process, _deadline(process, seconds):
            stdout, stderr = process.communicate(stdin)
        return subprocess.CompletedProcess(args, process.returncode, stdout, stderr)

    def start(self, *args: str) -> subprocess.Popen[bytes]:
        options = (word for option in ("core.fsmonitor=", *self.options) for word in ("-c", option))
        return subprocess.Popen(
            [self.program, *options, *args],
            cwd=self.cwd,
            env={**_SEALED, "PATH": os.path.dirname(self.program), **self.env},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            umask=0o077,
            creationflags=_NO_WINDOW,
        )


def checked(result: subprocess.CompletedProcess[bytes]) -> subprocess.CompletedProcess[bytes]:
    if result.returncode:
        said = " ".join(result.stderr.decode(errors="replace").splitlines()[-2:])
        raise GitFailed(f"git failed: {said or f'exit status {result.returncode}'}")
    return result


@contextmanager
def _deadline(process: subprocess.Popen[bytes], seconds: float) -> Iterator[None]:
    # subprocess's own timeout polls for the exit, which would add half to a short git call.
    expired = threading.Event()

    def expire() -> None:
        expired.set()
        process.kill()

    timer = threading.Timer(seconds, expire)
    timer.daemon = True
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
    if expired.is_set():
        raise TimeoutError(f"git took more than {seconds:g} seconds")
