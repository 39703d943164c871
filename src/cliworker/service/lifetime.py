"""When the service should end: once idle, or once out of date and with no run active."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import anyio

from cliworker import __version__, plugins
from cliworker.host import Host


class Lifetime:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._connections = self._calls = 0
        self._changed = anyio.Event()
        self._outdated = False
        self._path_stamps = _path_stamps()
        self._plugins = plugins.fingerprint(host.plugins.installed)
        self.over = anyio.Event()

    @contextmanager
    def connection(self) -> Iterator[None]:
        """An open connection keeps an idle service up."""
        self._connections += 1
        try:
            yield
        finally:
            self._connections -= 1
            self._changed.set()

    @contextmanager
    def call(self) -> Iterator[None]:
        """A call, unlike a stream, is never cut off to replace the service."""
        self._calls += 1
        try:
            yield
        finally:
            self._calls -= 1

    def retires_for(self, client_version: str) -> bool:
        """Whether the service now makes way, so that this client can start an up-to-date one."""
        self._outdated |= (
            _release(client_version) > _release(__version__) or self._plugins_changed()
        )
        if self._outdated and not (self._host.runtime.busy or self._calls):
            self.over.set()
        return self.over.is_set()

    async def end_when_idle(self) -> None:
        host = self._host
        while True:
            await host.runtime.until(self._has_no_work)
            self._changed = anyio.Event()
            if self._connections:
                await self._changed.wait()
                continue
            with anyio.move_on_after(host.config.last_good().idle_timeout + 0.2) as idle:
                await self._changed.wait()
            if idle.cancelled_caught and self._has_no_work() and not self._connections:
                self.over.set()
                return

    def _has_no_work(self) -> bool:
        return not (self._host.runtime.busy or self._host.parts.warm or self._host.notifier.unsent)

    def _plugins_changed(self) -> bool:
        # Installing anything touches a folder on the path, and only then is a scan worth its cost.
        stamps, self._path_stamps = self._path_stamps, _path_stamps()
        if stamps == self._path_stamps:
            return False
        return plugins.fingerprint(plugins.installed()) != self._plugins


def _path_stamps() -> list[int]:
    stamps = []
    for folder in sys.path:
        with suppress(OSError):
            stamps.append(os.stat(folder).st_mtime_ns)
    return stamps


def _release(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version.partition("+")[0])]
