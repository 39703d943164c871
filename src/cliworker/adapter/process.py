"""A running CLI, as an adapter sees it."""

import codecs
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from dataclasses import dataclass

import anyio
from anyio.abc import ByteReceiveStream

from cliworker import limits
from cliworker.adapter.failure import CliFailure
from cliworker.process.tree import ProcessTree

_PIPE_GONE = (anyio.BrokenResourceError, anyio.ClosedResourceError, OSError)
_TAIL_CHARS = 2000


@dataclass(frozen=True)
class Finished:
    code: int
    stdout: str
    stderr: str
    """Only its end."""


class Process:
    def __init__(self, tree: ProcessTree) -> None:
        self._tree = tree
        self._writing = anyio.Lock(fast_acquire=True)
        self._stderr_ended = anyio.Event()
        self.stderr = ""
        """The end of what it has printed there."""

    async def write(self, data: bytes) -> None:
        """A closed pipe is no error here: the reader meets the exit, and reports that."""
        async with self._writing:
            with suppress(*_PIPE_GONE):
                await self._tree.stdin.send(data)

    async def close_stdin(self) -> None:
        with suppress(*_PIPE_GONE):
            await self._tree.stdin.aclose()

    def text(self) -> AsyncIterator[str]:
        """Standard output, in pieces as it arrives."""
        return _decoded(self._tree.stdout)

    def lines(self) -> AsyncIterator[list[str]]:
        """Standard output, as batches of lines."""
        return split_lines(self.text())

    async def wait(self) -> int:
        """The exit code, once `stderr` is whole."""
        code = await self._tree.wait()
        with anyio.move_on_after(1):
            await self._stderr_ended.wait()
        return code

    async def finish(self) -> Finished:
        """Read it to its end."""
        pieces, size = [], 0
        async for piece in self.text():
            pieces.append(piece)
            size += len(piece)
            _refuse_oversize(size)
        code = await self.wait()
        return Finished(code, "".join(pieces), self.stderr)

    async def crash(self) -> CliFailure:
        """The failure to raise when its output ends before the turn does."""
        how = "closed its output"
        with anyio.move_on_after(2):
            code = await self.wait()
            how = f"was killed by signal {-code}" if code < 0 else f"exited with code {code}"
        message = f"The CLI {how} before the turn ended."
        if said := self.stderr.strip():
            message += f" It said: {said}"
        return CliFailure("crashed", message, retryable=True)

    async def drain_stderr(self, on_text: Callable[[str], None]) -> None:
        async for piece in _decoded(self._tree.stderr):
            self.stderr = (self.stderr + piece)[-_TAIL_CHARS:]
            on_text(piece)
        self._stderr_ended.set()


async def split_lines(text: AsyncIterator[str]) -> AsyncIterator[list[str]]:
    """Split on LF alone; in batches, since an await per line is slow."""
    unfinished: list[str] = []
    size = 0
    async for piece in text:
        *lines, rest = piece.split("\n")
        if lines:
            lines[0] = "".join([*unfinished, lines[0]])
            unfinished, size = [], 0
            yield lines
        unfinished.append(rest)
        size += len(rest)
        _refuse_oversize(size)
    if size:
        yield ["".join(unfinished)]


async def _decoded(stream: ByteReceiveStream) -> AsyncIterator[str]:
    decoder = codecs.getincrementaldecoder("utf-8-sig")("replace")
    with suppress(*_PIPE_GONE):
        async for chunk in stream:
            yield decoder.decode(chunk)


def _refuse_oversize(size: int) -> None:
    if size > limits.LINE_BYTES:
        limit = limits.LINE_BYTES // limits.MIB
        raise CliFailure("protocol", f"The CLI sent one message of more than {limit} MiB.")
