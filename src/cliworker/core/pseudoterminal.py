"""A program on a terminal of its own, in a process tree of ours. Nothing that passes is kept."""

import os
import sys
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import ExitStack, asynccontextmanager, suppress
from pathlib import Path

import anyio

from cliworker.core.accounts import Invocation
from cliworker.model.errors import Refused
from cliworker.process.tree import ProcessTree
from cliworker.runtime.trees import TreeLedger

if sys.platform == "win32":
    raise ImportError(f"{__name__} is for another platform")

import termios

# A tree starts with three pipes. This trades them for the terminal, and becomes the program.
_ATTACH = """
import os, signal, sys
os.login_tty(os.open(sys.argv[1], os.O_RDWR))
signal.signal(signal.SIGPIPE, signal.SIG_DFL)
try:
    os.execvp(sys.argv[2], sys.argv[2:])
except OSError as error:
    sys.exit(f"Cannot start {sys.argv[2]}: {error.strerror}.")
"""
_CHUNK_BYTES = 64 * 1024


class Terminal:
    def __init__(self, master: int, tree: ProcessTree) -> None:
        self._master = master
        self._tree = tree
        self._writing = anyio.Lock()

    @property
    def exit_code(self) -> int | None:
        return self._tree.returncode

    async def read(self) -> bytes:
        """Empty once the program has ended, and all that it wrote has been read."""
        while True:
            ended = self.exit_code is not None
            with suppress(BlockingIOError):
                return os.read(self._master, _CHUNK_BYTES)
            if ended:
                return b""
            await _first_of(lambda: anyio.wait_readable(self._master), self._tree.wait)

    async def write(self, data: bytes) -> None:
        async with self._writing:
            with suppress(anyio.ClosedResourceError):
                while data and self.exit_code is None:
                    await anyio.wait_writable(self._master)
                    with suppress(BlockingIOError):
                        data = data[os.write(self._master, data) :]

    def resize(self, columns: int, rows: int) -> None:
        termios.tcsetwinsize(self._master, (rows, columns))


@asynccontextmanager
async def open_terminal(
    trees: TreeLedger, program: Invocation, columns: int, rows: int
) -> AsyncIterator[Terminal]:
    """When the block ends, so does every process that the program started."""
    with ExitStack() as cleanup:
        master, slave = os.openpty()
        cleanup.callback(os.close, master)
        cleanup.callback(os.close, slave)  # Held, or reading would fail until the program opens it.
        cleanup.callback(anyio.notify_closing, master)
        os.set_blocking(master, False)
        termios.tcsetwinsize(master, (rows, columns))
        tree = await _start(trees, program, os.ttyname(slave))
        try:
            yield Terminal(master, tree)
        finally:
            await trees.end(tree)


async def _start(trees: TreeLedger, program: Invocation, device: str) -> ProcessTree:
    command = [sys.executable, "-I", "-S", "-c", _ATTACH, device, *program.command]
    environment = program.environment | {"TERM": "xterm-256color"}
    environment.pop("COLORTERM", None)  # xterm.js needs inline styles to draw true colour.
    try:
        return await trees.start(command, Path(program.directory), environment)
    except OSError as error:
        raise Refused(f"Cannot start {program.command[0]}: {error.strerror}.") from None


async def _first_of(*waits: Callable[[], Awaitable[object]]) -> None:
    async def wait_then_cancel(wait: Callable[[], Awaitable[object]]) -> None:
        await wait()
        tasks.cancel_scope.cancel()

    async with anyio.create_task_group() as tasks:
        for wait in waits:
            tasks.start_soon(wait_then_cancel, wait)
