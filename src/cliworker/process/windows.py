"""Process trees on Windows: a Job object, which no descendant can leave."""

import errno
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Self

import anyio
import psutil
from anyio.abc import Process

from .base import END_LIMIT, ProcessTree, live_trees
from .job import Job
from .keeper import CLI_GRACE
from .keeper.marked import carries_marker, own_processes
from .shims import BATCH_SUFFIXES
from .survivors import Survivor, Sweep, kill_one

if sys.platform != "win32":
    raise ImportError(f"{__name__} is for another platform")

_CREATE_SUSPENDED = 0x4
_FLAGS = _CREATE_SUSPENDED | subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP


class Tree(ProcessTree):
    def __init__(self, process: Process, job: Job) -> None:
        super().__init__(process)
        self.job = job

    @classmethod
    async def start(cls, argv: Sequence[str], cwd: Path, env: Mapping[str, str]) -> Self:
        if argv[0].lower().endswith(BATCH_SUFFIXES):
            raise OSError(
                errno.ENOEXEC, "cmd.exe would interpret a batch file's arguments", argv[0]
            )
        with anyio.CancelScope(shield=True), ExitStack() as undo:
            job = Job()
            undo.callback(job.close)
            # Suspended, so that it starts nothing before it is in the job.
            process = await anyio.open_process(list(argv), cwd=cwd, env=env, creationflags=_FLAGS)
            undo.callback(kill_one, process.pid)
            job.add(process.pid)
            psutil.Process(process.pid).resume()
            undo.pop_all()
        return cls(process, job)

    def strays(self) -> list[int]:
        """The orphans. Windows has no process sessions to tell a command from a helper by."""
        with suppress(psutil.Error):
            helpers = psutil.Process(self._process.pid).children(recursive=True)
            return list(set(self.job.pids()) - {self._process.pid, *(p.pid for p in helpers)})
        return self.job.pids()

    async def _watch(self) -> None:
        self._record_exit(await self._process.wait())

    async def _end_processes(self) -> list[Survivor]:
        deadline = time.monotonic() + END_LIMIT
        # There is no TERM: the end of its input is all the notice that the CLI gets.
        with anyio.move_on_after(CLI_GRACE):
            await self._process.wait()
        try:
            self.job.kill()
            return await Sweep(self.job.pids, kill_one, kill_one).run(deadline - time.monotonic())
        finally:
            self.job.close()


def adopt_orphans() -> None:
    """A job keeps its orphans."""


async def end_marked(marker: str) -> list[Survivor]:
    def members() -> list[int]:
        return [process.pid for process in own_processes() if carries_marker(process.pid, marker)]

    return await Sweep(members, kill_one, kill_one).run(END_LIMIT)


def inside_worker(pid: int) -> bool:
    jobs = [tree.job for tree in tuple(live_trees) if isinstance(tree, Tree)]
    return any(pid in job.pids() for job in jobs) or (bool(jobs) and not psutil.pid_exists(pid))
