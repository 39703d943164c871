"""Reaching the service from Hermes's threads."""

import json
import os
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, wait
from pathlib import Path
from typing import Any, TypeVar

from .client import ENDPOINT, UNREACHABLE, Call, Client, Receipts, ServiceError
from .hermes import internal

T = TypeVar("T")
RECORD = "service.json"
_GLANCE_SECONDS = 0.2
_LONGEST_PAUSE_SECONDS = 3


def find_service() -> Client:
    """The one that `cliworker install` recorded, else that of this environment's cliworker."""
    folders = [Path(__file__).parent]
    if hermes_home := internal("hermes_constants", "get_hermes_home"):
        folders.append(hermes_home() / "plugins" / "cliworker")
    for folder in folders:
        if (folder / RECORD).exists():
            return Client(**json.loads((folder / RECORD).read_bytes()))
    from cliworker.home import Home

    return Home.find().client()


def in_background(function: Callable[[], T]) -> Future[T]:
    """On a daemon thread: an executor's would hold up Hermes's exit."""
    future: Future[T] = Future()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(function())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, name="cliworker", daemon=True).start()
    return future


class Line:
    """Calls that another thread can hang up on.

    A `passive` one starts a service that crashed, but not one that was stopped.
    """

    def __init__(self, client: Client, *, passive: bool = False) -> None:
        self._client = client
        self._passive = passive
        self._call: Call | None = None
        self.closed = threading.Event()

    def close(self) -> None:
        self.closed.set()
        if self._call:
            self._call.close()

    def request(
        self,
        method: str,
        params: Mapping[str, Any],
        give_up: Callable[[], bool],
        receipts: Receipts | None = None,
    ) -> Any:
        """Hermes interrupts a tool by a flag alone, so `give_up` is looked at now and then."""

        def exchange(owed: Receipts) -> Any:
            with owed.holding(self._open(method, params, receipt=True)) as call:
                return call.finish()

        with Receipts() as at_once:
            reply = in_background(lambda: exchange(receipts or at_once))
            while not wait([reply], _GLANCE_SECONDS).done:
                if give_up():
                    self.close()
                    raise ServiceError(UNREACHABLE, "The wait for cliworker was cut short.")
            return reply.result()

    def stream(self, params: Mapping[str, Any]) -> Iterator[Any]:
        with self._open("stream", params) as call:
            yield from call.items()

    def follow(self, caller: Mapping[str, Any], name: str, **arguments: object) -> Iterator[Any]:
        """A stream, across restarts of the service."""
        pause = 0.05
        while not self.closed.is_set():
            try:
                yield from self.stream({"caller": caller, "name": name, "arguments": arguments})
            except ServiceError as error:
                if error.code != UNREACHABLE:
                    raise
            self.closed.wait(pause := min(pause * 2, _LONGEST_PAUSE_SECONDS))

    def _open(self, method: str, params: Mapping[str, Any], *, receipt: bool = False) -> Call:
        if call := self._client.connect(receipt=receipt):
            call.send(method, params)
        elif self._passive and not os.path.exists(os.path.join(self._client.state, ENDPOINT)):
            raise ServiceError(UNREACHABLE, "The cliworker service was stopped.")
        else:
            call = self._client.open(method, params, receipt=receipt)
        self._call = call
        if self.closed.is_set():
            call.close()
        return call


def after(seconds: float) -> Callable[[], bool]:
    deadline = time.monotonic() + seconds
    return lambda: time.monotonic() > deadline
