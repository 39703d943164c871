"""A turn that is one process, from its start to its result or its exit."""

import re
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import anyio

from cliworker.adapter.api import Session
from cliworker.adapter.channel import Channel, Message
from cliworker.adapter.failure import CliFailure, classify
from cliworker.adapter.launch import Launch
from cliworker.adapter.process import Process
from cliworker.adapter.turn import Outcome, Prompt

_LINGER_SECONDS = 0.5
"""How long a CLI that has printed its result gets to save its session and exit."""
_NO_SESSION = re.compile(
    r"\b(session|conversation|thread)\b.{0,80}(not found|does not exist)"
    r"|\b(no|no such|unknown|invalid) (saved |previous )?(session|conversation|thread)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Invocation:
    """Put the prompt in `stdin` wherever the CLI reads it there. The pipe is closed after it."""

    arguments: Sequence[str]
    stdin: str = ""
    environment: Mapping[str, str] | None = None


class OneShot(Session):
    """Fill in `invocation` and `receive`, and call `finish` at the CLI's result.

    The turn succeeds if `finish` was called and the CLI then exits with 0, or does not exit.
    """

    keep_warm = False

    def __init__(self, launch: Launch) -> None:
        self.launch = launch
        self._outcome: Outcome | None = None
        self._over = anyio.Event()

    @abstractmethod
    def invocation(self, prompt: Prompt) -> Invocation:
        """How to run this turn, with all of `launch.settings` and `launch.session`."""

    def receive(self, message: Message) -> None:
        """Translate one JSON line. Raise `CliFailure` if it reports a failure."""
        raise NotImplementedError

    async def read(self, process: Process) -> None:
        """Read the output to its end. Override it if that is not JSON lines."""
        await Channel(self.launch, process, self.receive).drained()

    def exited(self, code: int, stderr: str) -> None:
        """The output is whole. A CLI that prints no result of its own calls `finish` here."""

    def finish(self, outcome: Outcome) -> None:
        self._outcome = outcome
        self._over.set()

    def failure(self, message: str) -> CliFailure:
        """Name an error by the CLI's words for it."""
        if self.launch.session and _NO_SESSION.search(message):
            return CliFailure("session-lost", message)
        return classify(message)

    async def turn(self, prompt: Prompt) -> Outcome:
        invocation = self.invocation(prompt)
        process = await self.launch.spawn(*invocation.arguments, environment=invocation.environment)
        self.launch.start_soon(_feed, process, invocation.stdin)
        code = await self._follow(process)
        if code is not None:
            self.exited(code, process.stderr)
        if self._outcome is not None and not code:
            return self._outcome
        if code and (named := self.failure(process.stderr.strip())).reason != "cli-error":
            raise named
        raise await process.crash()

    async def _follow(self, process: Process) -> int | None:
        """The exit code, or None if the CLI lingers after its result."""
        ended = anyio.Event()
        code = None

        async def read_to_exit() -> None:
            nonlocal code
            await self.read(process)
            code = await process.wait()
            ended.set()
            self._over.set()

        self.launch.start_soon(read_to_exit)
        await self._over.wait()
        with anyio.move_on_after(_LINGER_SECONDS):
            await ended.wait()
        return code


async def _feed(process: Process, text: str) -> None:
    if text:
        await process.write(text.encode())
    await process.close_stdin()
