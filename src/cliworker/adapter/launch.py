"""Everything that an adapter needs to start its CLI, and the owner of what it starts."""

from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

import anyio

from cliworker import limits
from cliworker.adapter.failure import CliFailure
from cliworker.adapter.process import Finished, Process
from cliworker.adapter.turn import Reporter
from cliworker.model.selection import Access
from cliworker.model.state import Reason
from cliworker.process.tree import ProcessTree, Survivor


@dataclass(frozen=True, kw_only=True)
class Settings:
    """What a CLI is started with. A warm process serves only turns with equal settings."""

    command: Sequence[str]
    directory: Path
    environment: Mapping[str, str] = field(repr=False)
    scratch: Path
    """A private folder that lasts as long as the worker. Create it before use."""
    temporary_prefix: str = "cliworker-"
    """How its temporary folders are named, so that the next service finds those of a killed one."""
    access: Access = "read"
    model: str | None = None
    effort: str | None = None
    speed: str | None = None
    schema: Mapping[str, Any] | None = None
    """The prompt already asks for it, and the runtime validates the reply."""
    trusted: bool = False
    """If false, the project's own configuration must not run; its instruction files must arrive."""
    network: bool = False
    writable: Sequence[Path] = ()


class Trees(Protocol):
    async def start(
        self, argv: Sequence[str], directory: Path, environment: Mapping[str, str]
    ) -> ProcessTree: ...

    async def end(self, tree: ProcessTree) -> list[Survivor]: ...


class Tasks(Protocol):
    def start_soon(self, work: Callable[[], Awaitable[None]], /) -> object: ...


class Launch:
    """The processes and tasks started through it end when the runtime closes it."""

    def __init__(
        self,
        settings: Settings,
        trees: Trees,
        tasks: Tasks,
        *,
        session: str | None = None,
        fork: bool = False,
    ) -> None:
        self.settings = settings
        self.session = session
        """The native session to resume, if any."""
        self.fork = fork
        """Branch `session` into a new one, and leave it as it is."""
        self.report = Reporter()
        """Replaced for each turn: read it at each use, and keep no reference."""
        self._trees = trees
        self._tasks = tasks
        self._started: list[ProcessTree] = []
        self._scopes: set[anyio.CancelScope] = set()
        self._failure: Exception | None = None
        self._closed = False
        self._before_close, self._after_close = ExitStack(), ExitStack()

    async def spawn(self, *arguments: str, environment: Mapping[str, str] | None = None) -> Process:
        """Start the CLI with these arguments; `environment` replaces that of the settings."""
        settings = self.settings
        environment = settings.environment if environment is None else environment
        try:
            with anyio.CancelScope(shield=True):
                argv = [*settings.command, *arguments]
                tree = await self._trees.start(argv, settings.directory, environment)
                self._started.append(tree)
                if self._closed:  # While it was starting.
                    await self._trees.end(tree)
        except (OSError, ValueError) as error:
            missing = isinstance(error, FileNotFoundError | PermissionError)
            reason: Reason = "cli-missing" if missing and settings.directory.is_dir() else "crashed"
            raise CliFailure(reason, f"Could not start {settings.command[0]}: {error}.") from error
        process = Process(tree)
        self.start_soon(process.drain_stderr, lambda text: self.report.noise(text))
        return process

    async def output(
        self, *arguments: str, environment: Mapping[str, str] | None = None
    ) -> Finished:
        """Run the CLI to its end, with no input."""
        process = await self.spawn(*arguments, environment=environment)
        await process.close_stdin()
        return await process.finish()

    def start_soon(
        self, work: Callable[..., Awaitable[object]], *arguments: object
    ) -> anyio.CancelScope:
        """Run a background task. If it raises, the turn fails with that error."""
        if len(self._scopes) >= limits.OPEN_REQUESTS:
            message = f"The CLI passed the limit of {limits.OPEN_REQUESTS:,} open requests."
            raise CliFailure("protocol", message)
        scope = anyio.CancelScope()
        self._scopes.add(scope)

        async def run() -> None:
            with scope:
                try:
                    await work(*arguments)
                except Exception as error:
                    self.fail(error)
            self._scopes.discard(scope)

        self._tasks.start_soon(run)
        return scope

    def before_close(self, look: Callable[[], object]) -> None:
        """As `on_close`, but just before the processes are ended."""
        self._before_close.callback(look)

    def on_close(self, clean_up: Callable[[], object]) -> None:
        """Call it once the processes have ended. It must be quick, and must not raise."""
        self._after_close.callback(clean_up)

    def fail(self, error: Exception) -> None:
        """End the turn with this error, wherever it is waiting."""
        self._failure = self._failure or error
        self._cancel_tasks()

    @contextmanager
    def guard(self) -> Iterator[None]:
        """The runtime calls the adapter inside this, so that `fail` reaches it."""
        with anyio.CancelScope() as scope:
            if self._failure is not None:
                scope.cancel()
            self._scopes.add(scope)
            try:
                yield
            finally:
                self._scopes.discard(scope)
        if self._failure is not None:
            raise self._failure

    @property
    def alive(self) -> bool:
        """Nothing has failed, and its latest process, if it has any, still runs."""
        exited = bool(self._started) and self._started[-1].returncode is not None
        return self._failure is None and not exited

    def has_strays(self) -> bool:
        return any(tree.returncode is None and tree.strays() for tree in self._started)

    async def close(self) -> list[Survivor]:
        """End everything, and name what could not be ended."""
        self._closed = True
        self._before_close.close()
        survivors: list[Survivor] = []

        async def end(tree: ProcessTree) -> None:
            survivors.extend(await self._trees.end(tree))

        with anyio.CancelScope(shield=True):
            async with anyio.create_task_group() as ending:
                for tree in self._started:
                    ending.start_soon(end, tree)
        self._cancel_tasks()
        self._after_close.close()
        return survivors

    def _cancel_tasks(self) -> None:
        for scope in self._scopes:
            scope.cancel()
