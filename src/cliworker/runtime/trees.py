"""The ledger of process trees: none is forgotten, even if the service is killed."""

import secrets
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import astuple
from pathlib import Path

import anyio

from cliworker.model.base import Data
from cliworker.process import tree as processes
from cliworker.process.tree import ProcessTree, Survivor
from cliworker.runtime.scheduler import Claim, Scheduler
from cliworker.runtime.tasks import Tasks
from cliworker.store.api import Store, StoreError


class _Entry(Data):
    directory: Path
    survivors: list[tuple[int, str, float]] = []


class TreeLedger:
    def __init__(self, store: Store, scheduler: Scheduler, tasks: Tasks) -> None:
        self._entries = store.records("tree", _Entry)
        self._scheduler = scheduler
        self._tasks = tasks
        self._open: dict[ProcessTree, tuple[str, Path]] = {}
        self.survivors: dict[Survivor, Path] = {}
        """Processes that could not be ended. Each keeps its directory locked."""

    async def start(
        self, argv: Sequence[str], directory: Path, environment: Mapping[str, str]
    ) -> ProcessTree:
        marker = secrets.token_hex(12)
        self._entries.put(marker, _Entry(directory=directory))
        try:
            tree = await processes.start(argv, cwd=directory, env=environment, marker=marker)
        except Exception:
            self._settle(marker, directory, [])
            raise
        self._open[tree] = marker, directory
        return tree

    async def end(self, tree: ProcessTree) -> list[Survivor]:
        survivors = await tree.end()
        if entry := self._open.pop(tree, None):
            self._settle(*entry, survivors)
        return survivors

    async def recover(self) -> None:
        """End what an earlier service left."""

        async def end(marker: str, entry: _Entry) -> None:
            known = (Survivor(*fields) for fields in entry.survivors)
            found = {*await processes.end_marked(marker), *filter(Survivor.alive, known)}
            self._settle(marker, entry.directory, list(found))

        async with anyio.create_task_group() as ending:
            for marker, entry in self._entries.all().items():
                ending.start_soon(end, marker, entry)

    def _settle(self, marker: str, directory: Path, survivors: list[Survivor]) -> None:
        # An entry that cannot be updated now is looked into at the next start.
        with suppress(StoreError):
            if survivors:
                self._lock_out(marker, directory, survivors)
                fields = [astuple(survivor) for survivor in survivors]
                self._entries.put(marker, _Entry(directory=directory, survivors=fields))
            else:
                self._entries.delete(marker)

    def _lock_out(self, marker: str, directory: Path, survivors: list[Survivor]) -> None:
        claim = Claim(name_survivors(survivors), directory)
        self._scheduler.seize(claim)
        self.survivors.update(dict.fromkeys(survivors, directory))

        async def unlock_when_gone() -> None:
            while any(survivor.alive() for survivor in survivors):
                await anyio.sleep(1)
            for survivor in survivors:
                self.survivors.pop(survivor, None)
            self._scheduler.release(claim)
            self._settle(marker, directory, [])

        self._tasks.start_soon(unlock_when_gone)


def name_survivors(survivors: Sequence[Survivor]) -> str:
    return ", ".join(f"process {each.pid} ({each.name})" for each in survivors)
