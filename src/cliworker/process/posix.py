"""The service's side of a keeper, on Linux and macOS."""

import errno
import marshal
import os
import signal
import socket
import sys
import time
from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Self

import anyio
from anyio.abc import Process, SocketAttribute, UNIXSocketStream
from anyio.streams.buffered import BufferedByteReceiveStream

from .base import END_LIMIT, ProcessTree
from .keeper import CLI_GRACE, MARKER, STRAY_GRACE
from .keeper.loop import kill, terminate
from .survivors import Survivor, Sweep

if sys.platform == "win32":
    raise ImportError(f"{__name__} is for another platform")

_KEEPER_PATIENCE = CLI_GRACE + STRAY_GRACE + 0.2
_KEEPER_GONE = (anyio.IncompleteRead, anyio.BrokenResourceError, anyio.ClosedResourceError)


class KeptTree(ProcessTree):
    """A tree under a keeper. If the keeper fails, the service ends the tree itself."""

    keeper_options: Sequence[str]
    keeper_module: str

    def __init__(self, keeper: Process, control: UNIXSocketStream, marker: str) -> None:
        super().__init__(keeper)
        self.keeper_pid: int | None = keeper.pid
        self.marker = marker
        self._control = control
        self._reports: dict[str, int] = {}
        self._answered = anyio.Event()
        self._keeper_left = anyio.Event()

    @classmethod
    async def start(cls, argv: Sequence[str], cwd: Path, env: Mapping[str, str]) -> Self:
        with anyio.CancelScope(shield=True):
            tree = cls(*await cls._start_keeper(), env[MARKER])
        try:
            await tree._start_cli(argv, cwd, env)
        except BaseException:
            await tree.end()
            raise
        return tree

    @property
    def cli_pid(self) -> int:
        return self._reports.get("started", 0)

    @property
    def brand(self) -> tuple[int, int] | None:
        """What the keeper marks the CLI with, on a platform that has such a mark."""
        return None

    @abstractmethod
    def _members(self) -> Iterable[int]:
        """The tree's processes, found without the keeper's help."""

    @classmethod
    async def _start_keeper(cls) -> tuple[Process, UNIXSocketStream]:
        ours, theirs = socket.socketpair()
        with ours, theirs:
            # Imported, not run as a script, so that its cached bytecode is used.
            code = (
                "import sys; sys.path.insert(0, sys.argv[1]); "
                f"from keeper.{cls.keeper_module} import main; main({theirs.fileno()})"
            )
            keeper = await anyio.open_process(
                [sys.executable, *cls.keeper_options, "-c", code, Path(__file__).parent],
                cwd="/",
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )
            return keeper, await UNIXSocketStream.from_socket(ours.detach())

    async def _start_cli(self, argv: Sequence[str], cwd: Path, env: Mapping[str, str]) -> None:
        request = (
            [os.fsencode(argument) for argument in argv],
            {os.fsencode(name): os.fsencode(value) for name, value in env.items()},
            os.fsencode(cwd.absolute()),
            self.brand and tuple(self.brand),
        )
        with suppress(*_KEEPER_GONE):
            await self._control.send(marshal.dumps(request))
        await self._answered.wait()
        for report, path in (("no-cwd", str(cwd)), ("no-program", argv[0])):
            if number := self._reports.get(report):
                raise OSError(number, os.strerror(number), path)
        if "started" not in self._reports:
            raise OSError(errno.ECHILD, "The process keeper ended before it could start", argv[0])

    async def _watch(self) -> None:
        async with self._control:
            lines = BufferedByteReceiveStream(self._control)
            with suppress(*_KEEPER_GONE):
                while True:
                    word, number = (await lines.receive_until(b"\n", 64)).split()
                    self._hear(word.decode(), int(number))
        self.keeper_pid = None
        self._answered.set()
        self._keeper_left.set()

    def _hear(self, report: str, number: int) -> None:
        self._reports[report] = number
        self._answered.set()
        if report == "exited":
            self._record_exit(number)

    async def _end_processes(self) -> list[Survivor]:
        deadline = time.monotonic() + END_LIMIT
        await self._dismiss_keeper()
        if self._reports.keys() & {"clear", "no-cwd", "no-program"}:
            self._signal_keeper(signal.SIGKILL)  # If it was suspended after its last word.
            return []
        survivors = await Sweep(self._members, terminate, kill).run(deadline - time.monotonic())
        # With survivors the keeper stays: it holds on to them, and must be awake to go on trying.
        self._signal_keeper(signal.SIGCONT if survivors else signal.SIGKILL)
        self._record_exit(-signal.SIGKILL)
        return survivors

    async def _dismiss_keeper(self) -> None:
        if self.keeper_pid:
            with suppress(OSError, *_KEEPER_GONE):
                self._control.extra(SocketAttribute.raw_socket).shutdown(socket.SHUT_WR)
            self._signal_keeper(signal.SIGCONT)
            with anyio.move_on_after(_KEEPER_PATIENCE):
                await self._keeper_left.wait()

    def _signal_keeper(self, number: int) -> None:
        # Not Process.send_signal(), which may reap the keeper behind asyncio's back.
        if self.keeper_pid and self._process.returncode is None:
            with suppress(ProcessLookupError):
                os.kill(self.keeper_pid, number)
