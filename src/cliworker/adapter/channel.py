"""JSON lines to and from a CLI."""

import json
from collections.abc import Callable
from typing import Any, Generic, TypeVar
from weakref import WeakSet

import anyio

from cliworker.adapter.launch import Launch
from cliworker.adapter.process import Process

Message = dict[str, Any]
T = TypeVar("T")


class Promise(Generic[T]):
    """A value that the reader will deliver. Only the first `keep` or `fail` counts."""

    _value: T

    def __init__(self) -> None:
        self._settled = anyio.Event()
        self._error: Exception | None = None

    @property
    def settled(self) -> bool:
        return self._settled.is_set()

    def keep(self, value: T) -> None:
        if not self.settled:
            self._value = value
            self._settled.set()

    def fail(self, error: Exception) -> None:
        if not self.settled:
            self._error = error
            self._settled.set()

    async def wait(self) -> T:
        await self._settled.wait()
        if self._error is not None:
            raise self._error
        return self._value


class Channel:
    """Hands each JSON object on standard output to `on_message`; other output is noise.

    If `on_message` raises, the turn fails: with that `CliFailure`, or else as `protocol`.
    """

    def __init__(
        self, launch: Launch, process: Process, on_message: Callable[[Message], None]
    ) -> None:
        self.process = process
        self._launch = launch
        self._on_message = on_message
        self._promises: WeakSet[Promise[Any]] = WeakSet()
        self._crash: Exception | None = None
        self._ended = anyio.Event()
        launch.start_soon(self._read)

    async def send(self, message: Message) -> None:
        await self.process.write(json.dumps(message).encode() + b"\n")

    def promise(self) -> Promise[Any]:
        """A promise that fails as `crashed` if the CLI's output ends first."""
        promise: Promise[Any] = Promise()
        self._promises.add(promise)
        if self._crash is not None:
            promise.fail(self._crash)
        return promise

    async def drained(self) -> None:
        """Wait until the output has ended, and every message was handed over."""
        await self._ended.wait()

    async def _read(self) -> None:
        async for lines in self.process.lines():
            for line in lines:
                if (message := self._parse(line)) is not None:
                    self._on_message(message)
        self._ended.set()
        self._crash = await self.process.crash()
        for promise in self._promises:
            promise.fail(self._crash)

    def _parse(self, line: str) -> Message | None:
        # Some CLIs leave a terminal escape or a banner in front of a message.
        start = line.find("{")
        try:
            message: Message = json.loads(line[start:] if start >= 0 else "")
        except (ValueError, RecursionError):
            if line.strip():
                self._launch.report.noise(line + "\n")
            return None
        if start:
            self._launch.report.noise(line[:start] + "\n")
        return message
