"""An empty home and a git project, in which programs see nothing of the person's own."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import time
from collections.abc import Callable, Iterable, Mapping, MutableMapping
from pathlib import Path
from typing import Any, Self, TypeVar

import psutil
import tomlkit

T = TypeVar("T")


class Sandbox:
    """Makes `home`, `cliworker_home`, `project` and `tmp` under `root`. `env` may be edited."""

    def __init__(self, root: Path, path: Iterable[str | Path] = ()) -> None:
        self.root = root.resolve()
        self.home = self.root / "home"
        self.cliworker_home = self.root / "cliworker"
        self.project = self.root / "project"
        self.tmp = self.root / "tmp"
        for folder in (self.home, self.cliworker_home, self.project, self.tmp):
            folder.mkdir(mode=0o700, parents=True)
        self.env = self._environment(path)
        self.git("init", "--quiet", "--initial-branch=main")
        self.git("commit", "--quiet", "--allow-empty", "--message=Start")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Stop the service, if one was started, and every worker with it."""
        if (self.cliworker_home / "state").exists():
            _checked(self.cliworker("service", "stop", "--force", cwd=self.root))

    def configure(self, settings: Mapping[str, Any]) -> None:
        """Merge `settings` into `config.toml`, table by table."""
        file = self.cliworker_home / "config.toml"
        document = tomlkit.parse(file.read_bytes() if file.exists() else "")
        _merge(document, settings)
        draft = file.with_suffix(".draft")  # A running service must never read half a file.
        draft.write_bytes(tomlkit.dumps(document).encode())
        draft.replace(file)

    def run(
        self,
        program: str | Path,
        *args: str | Path,
        input: str | None = None,
        env: Mapping[str, str] | None = None,
        cwd: Path | None = None,
        timeout: float = 120,
    ) -> subprocess.CompletedProcess[str]:
        """Run a program from the sandbox's PATH, in the project. `env` adds variables."""
        environment = {**self.env, **(env or {})}
        return subprocess.run(
            [shutil.which(program, path=environment["PATH"]) or program, *args],
            input=input or "",
            env=environment,
            cwd=cwd or self.project,
            timeout=timeout,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )

    def cliworker(self, *args: str | Path, **options: Any) -> subprocess.CompletedProcess[str]:
        """Run a cliworker command, with the options of `run`."""
        return self.run(sys.executable, "-m", "cliworker", *args, **options)

    def json(self, *args: str | Path, **options: Any) -> Any:
        """Run a cliworker command with `--json` and parse its output, whatever its exit code."""
        end = args.index("--") if "--" in args else len(args)
        done = self.cliworker(*args[:end], "--json", *args[end:], **options)
        try:
            return json.loads(done.stdout)
        except ValueError:
            raise AssertionError(f"No JSON from {_describe(done)}") from None

    def git(self, *args: str | Path) -> str:
        """Run git in the project and return its output. It must succeed."""
        return _checked(self.run("git", *args)).stdout

    def _environment(self, path: Iterable[str | Path]) -> dict[str, str]:
        folders = [*path, sysconfig.get_path("scripts"), *_system_folders()]
        return {
            "PATH": os.pathsep.join(map(str, folders)),
            "HOME": str(self.home),
            "TMPDIR": str(self.tmp),
            "LANG": "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8",
            "CLIWORKER_HOME": str(self.cliworker_home),
            "GIT_CONFIG_NOSYSTEM": "1",
            **dict.fromkeys(("GIT_AUTHOR_NAME", "GIT_COMMITTER_NAME"), "Test"),
            **dict.fromkeys(("GIT_AUTHOR_EMAIL", "GIT_COMMITTER_EMAIL"), "test@example.invalid"),
            **(self._windows_variables() if os.name == "nt" else {}),
        }

    def _windows_variables(self) -> dict[str, str]:
        kept = ("SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "COMSPEC", "PATHEXT", "USERNAME")
        return {
            **{name: os.environ[name] for name in kept if name in os.environ},
            **dict.fromkeys(("TEMP", "TMP"), str(self.tmp)),
            "USERPROFILE": str(self.home),
            "APPDATA": str(self.home / "AppData" / "Roaming"),
            "LOCALAPPDATA": str(self.home / "AppData" / "Local"),
        }


def wait_until(predicate: Callable[[], T | None], timeout: float = 60) -> T:
    """Return the predicate's first true value, or raise `TimeoutError`."""
    deadline, pause = time.monotonic() + timeout, 0.005
    while not (value := predicate()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Still false after {timeout} s: {predicate!r}")
        time.sleep(pause)
        pause = min(pause * 1.5, 0.25)
    return value


def is_alive(pid: int) -> bool:
    """A zombie counts as dead: only its parent's `wait` is missing."""
    try:
        return psutil.Process(pid).status() not in (psutil.STATUS_ZOMBIE, psutil.STATUS_DEAD)
    except psutil.NoSuchProcess:
        return False


def _system_folders() -> list[str | Path]:
    if os.name != "nt":
        return ["/usr/bin", "/bin"]
    programs = filter(None, map(shutil.which, ("cmd", "powershell", "git")))
    return [Path(program).parent for program in programs]


def _merge(table: MutableMapping[str, Any], settings: Mapping[str, Any]) -> None:
    for key, value in settings.items():
        if isinstance(value, Mapping) and isinstance(table.get(key), MutableMapping):
            _merge(table[key], value)
        else:
            table[key] = value


def _checked(done: subprocess.CompletedProcess[str]) -> subprocess.CompletedProcess[str]:
    if done.returncode:
        raise AssertionError(_describe(done))
    return done


def _describe(done: subprocess.CompletedProcess[str]) -> str:
    return f"{done.args} (exit {done.returncode}):\n{done.stdout}{done.stderr}"
