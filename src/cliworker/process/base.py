"""What a process tree is, on every platform."""

import asyncio
from abc import ABC, abstractmethod

import anyio
from anyio.abc import ByteReceiveStream, ByteSendStream, Process
from anyio.streams.buffered import BufferedByteReceiveStream

from .survivors import Survivor

# Seconds. Together they stay under the 1.5 that end() promises.
END_LIMIT = 1.35
_CLOSE_LIMIT = 0.1

live_trees: set["ProcessTree"] = set()
"""The trees that this process started and that may still have a member."""


class ProcessTree(ABC):
    """A CLI and everything that it starts. When the CLI exits, the rest is ended too."""

    def __init__(self, process: Process) -> None:
        assert process.stdin
        assert process.stdout
        assert process.stderr
        self._process = process
        self._outputs = _Output(process.stdout), _Output(process.stderr)
        self.stdin: ByteSendStream = process.stdin
        self.stdout: ByteReceiveStream = self._outputs[0]
        self.stderr: ByteReceiveStream = self._outputs[1]
        self.returncode: int | None = None
        self._exited = anyio.Event()
        self._ending: asyncio.Task[list[Survivor]] | None = None
        live_trees.add(self)
        # A task of its own: the tree outlives the call that started it.
        self._watcher = asyncio.create_task(self._watch_then_end())

    async def wait(self) -> int:
        """The CLI's exit code, negative for a signal."""
        await self._exited.wait()
        assert self.returncode is not None
        return self.returncode

    async def end(self) -> list[Survivor]:
        """End every process within 1.5 s, and name any that would not go.

        Output that was written before the end can still be read after it.
        """
        self._ending = self._ending or asyncio.create_task(self._end())
        with anyio.CancelScope(shield=True):
            survivors = await asyncio.shield(self._ending)
        return [survivor for survivor in survivors if survivor.alive()]

    @abstractmethod
    def strays(self) -> list[int]:
        """The tool commands that are still running; not the CLI's own helpers."""

    @abstractmethod
    async def _watch(self) -> None:
        """Record the CLI's exit, and return when it is time to end whatever is left."""

    @abstractmethod
    async def _end_processes(self) -> list[Survivor]:
        """End every process within `END_LIMIT`."""

    def _record_exit(self, code: int) -> None:
        if self.returncode is None:
            self.returncode = code
            self._exited.set()

    async def _watch_then_end(self) -> None:
        try:
            await self._watch()
            await self.end()
        finally:
            live_trees.discard(self)

    async def _end(self) -> list[Survivor]:
        await self.stdin.aclose()
        survivors = await self._end_processes()
        with anyio.move_on_after(_CLOSE_LIMIT):
            for output in self._outputs:
                await output.keep_rest()
            await self._process.wait()
        for output in self._outputs:
            await output.aclose()
        if self._process.returncode is not None:
            await self._process.aclose()
        return survivors


class _Output(ByteReceiveStream):
    """A pipe that can be released without losing what nobody has read yet."""

    def __init__(self, pipe: ByteReceiveStream) -> None:
        self._pipe = pipe
        self._buffered = BufferedByteReceiveStream(pipe)
        self._reading = anyio.Lock(fast_acquire=True)

    async def receive(self, max_bytes: int = 65536) -> bytes:
        async with self._reading:
            try:
                return await self._buffered.receive(max_bytes)
            except anyio.ClosedResourceError:
                raise anyio.EndOfStream from None

    async def keep_rest(self) -> None:
        async with self._reading:
            try:
                async for chunk in self._pipe:
                    self._buffered.feed_data(chunk)
            except anyio.ClosedResourceError:
                return

    async def aclose(self) -> None:
        await self._pipe.aclose()
