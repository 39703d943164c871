"""Snapshots beside `git status`, by the number of files in the project."""

import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable
from pathlib import Path

from cliworker.workspace.api import Workspaces

ROUNDS = 9


def measure(sizes: Iterable[int] = (100, 10_000, 100_000)) -> dict[int, dict[str, float]]:
    """Milliseconds for each size. All but the first snapshot are medians of alternating rounds."""
    return {files: _measure(files) for files in sizes}


def _measure(files: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as home:
        project, workspaces = Path(home, "project"), Workspaces(Path(home, "state"))
        env = {**os.environ, "HOME": home, "XDG_CONFIG_HOME": home}

        def git(*args: str) -> None:
            subprocess.run(["git", *args], cwd=project, env=env, check=True, capture_output=True)

        def snapshot() -> None:
            taken = workspaces.snapshot(project, env)
            if taken.tree is None:
                raise RuntimeError(taken.unmeasured)

        def edit_and_snapshot() -> None:
            (project / "0" / "0.txt").write_text(str(time.time_ns()))
            snapshot()

        _fill(project, files)
        git("init")
        git("add", "--all")
        git("-c", "user.name=b", "-c", "user.email=b", "-c", "gc.auto=0", "commit", "-qm", "all")
        first = _milliseconds(snapshot)
        unchanged = _medians({"warm": snapshot, "git status": lambda: git("status", "--porcelain")})
        return {"first": first, **unchanged, **_medians({"after an edit": edit_and_snapshot})}


def _fill(project: Path, files: int) -> None:
    for number in range(files):
        folder = project / str(number // 50)
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{number}.txt").write_text(f"line of file {number}\n" * 40)
    # Git rereads files from the same second as its index, which no warm project has.
    time.sleep(1)


def _medians(works: dict[str, Callable[[], None]]) -> dict[str, float]:
    rounds = [{name: _milliseconds(work) for name, work in works.items()} for _ in range(ROUNDS)]
    return {name: statistics.median(times[name] for times in rounds) for name in works}


def _milliseconds(work: Callable[[], None]) -> float:
    start = time.perf_counter()
    work()
    return (time.perf_counter() - start) * 1000


if __name__ == "__main__":
    for size, figures in measure().items():
        print(f"{size:>7,} files:", ", ".join(f"{k} {ms:,.1f} ms" for k, ms in figures.items()))
