"""Open CLI sessions, and the pool that keeps idle ones warm."""

from dataclasses import dataclass, field

import anyio

from cliworker.adapter.api import Session
from cliworker.adapter.launch import Launch, Settings
from cliworker.config.file import ConfigFile
from cliworker.model.run import Auth
from cliworker.runtime.signals import STATES, Signals
from cliworker.runtime.tasks import Tasks


@dataclass(eq=False)
class Connection:
    launch: Launch
    account: str | None
    session: Session | None = None
    """None until the adapter has connected."""
    model: str | None = None
    effort: str | None = None
    auth: Auth | None = None
    expiry: anyio.CancelScope = field(default_factory=anyio.CancelScope)

    def serves(self, settings: Settings, account: str | None) -> bool:
        return self.launch.alive and (self.launch.settings, self.account) == (settings, account)


class WarmPool:
    def __init__(self, config: ConfigFile, signals: Signals, tasks: Tasks) -> None:
        self._config = config
        self._signals = signals
        self._tasks = tasks
        self._idle: dict[int, Connection] = {}
        self._closing: dict[int, Connection] = {}

    def __len__(self) -> int:
        return len(self._idle) + len(self._closing)

    def workers(self) -> list[int]:
        return list(self._idle)

    def keep(self, worker: int, connection: Connection) -> None:
        config = self._config.last_good()
        self._idle[worker] = connection
        connection.expiry = anyio.CancelScope()
        self._tasks.start_soon(self._expire, worker, connection.expiry, config.warm_timeout)
        for oldest in list(self._idle)[: max(len(self._idle) - config.max_warm, 0)]:
            self._begin_closing(oldest)

    async def take(self, worker: int) -> Connection | None:
        """The worker's warm connection. With None, no process still holds its session."""
        while worker in self._closing:
            await self._signals.next().wait()
        if connection := self._idle.pop(worker, None):
            connection.expiry.cancel()
        return connection

    async def close(self, *workers: int) -> None:
        """Returns once their processes are gone."""
        for worker in workers:
            self._begin_closing(worker)
        while any(worker in self._closing for worker in workers):
            await self._signals.next().wait()

    async def close_all(self) -> None:
        await self.close(*self._idle, *self._closing)

    async def _expire(self, worker: int, expiry: anyio.CancelScope, seconds: float) -> None:
        with expiry:
            await anyio.sleep(seconds)
        if not expiry.cancel_called:
            self._begin_closing(worker)

    def _begin_closing(self, worker: int) -> None:
        if connection := self._idle.pop(worker, None):
            connection.expiry.cancel()
            self._closing[worker] = connection
            self._tasks.start_soon(self._close, worker, connection)

    async def _close(self, worker: int, connection: Connection) -> None:
        try:
            await connection.launch.close()
        finally:
            del self._closing[worker]
            self._signals.fire(STATES)
