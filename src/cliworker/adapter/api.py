"""The two classes that an adapter's author fills in."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from cliworker.adapter.launch import Launch
from cliworker.adapter.turn import Outcome, Prompt, Said
from cliworker.model.account import Account, Catalog, NativeSession, Quota
from cliworker.model.base import Data
from cliworker.model.selection import Access

API_VERSION = 1


@dataclass(frozen=True, kw_only=True)
class Capabilities:
    """How CLIs differ. The core reads these, and never a CLI's name."""

    access: tuple[Access, ...] = ("full",)
    """The levels that it can enforce."""
    access_note: str = "it has no way to limit what it does"
    """Why the others are missing, as the end of a sentence for the person."""
    skips_project_config: bool = False
    """It can run without the project's own configuration. If not, a start asks for trust."""
    resume: bool = True
    approvals: bool = False
    steering: bool = False
    images: bool = False
    efforts: bool = False
    schema: bool = False
    """It can hold a reply to a JSON Schema natively."""
    usage: bool = False
    context: bool = False
    quota: bool = False
    adopt: bool = False
    fork: bool = False
    verified: bool = True
    """It is tested against the real program, not only built from documents."""


@dataclass(frozen=True, kw_only=True)
class Program:
    """How to find the CLI, and the arguments of its own interactive flows."""

    names: tuple[str, ...]
    folders: tuple[str, ...] = ()
    """Where its maker installs it, when that may be off PATH. `~` and variables are expanded."""
    install: str
    """The command or address that installs it."""
    tested: tuple[str, ...] = ()
    """Versions that the adapter was tested with."""
    version: tuple[str, ...] = ("--version",)
    login: tuple[str, ...] | None = None
    logout: tuple[str, ...] | None = None
    open: tuple[str, ...] | None = None
    """Opens `{session}` in the CLI's own interface."""


class Options(Data):
    """The keys that an adapter adds to its `[cli.NAME]` table."""


class Session(ABC):
    """One native session, open in a running CLI. The runtime ends its processes."""

    keep_warm: bool = True
    """False if the next turn should connect anew. A failed or stopped turn always does."""

    @abstractmethod
    async def turn(self, prompt: Prompt) -> Outcome:
        """Send the prompt, report what happens, and return at the CLI's own end signal.

        Raise `CliFailure` if the CLI reports a failure, however it dresses it.
        """

    async def steer(self, prompt: Prompt) -> bool:
        """Join the prompt to the running turn. False queues it as a turn of its own."""
        return False

    async def cancel(self) -> None:  # noqa: B027 - a CLI may have no cancel
        """Ask the CLI to end the running turn. Signals follow shortly, whatever it does."""


class Adapter(ABC):
    """Knows one CLI. One instance serves each `[cli.NAME]` table that uses it."""

    api_version: ClassVar[int]
    """The `API_VERSION` that it was written for, as a literal number."""
    name: ClassVar[str]
    title: ClassVar[str]
    aliases: ClassVar[tuple[str, ...]] = ()
    recipe: ClassVar[bool] = False
    """It is no CLI itself, but serves tables whose `protocol` is its name."""
    options_type: ClassVar[type[Options]] = Options

    program: Program | None = None
    """None if there is no program, or only the one that the table's `command` names."""
    capabilities: Capabilities = Capabilities()
    variables: tuple[str, ...] = ()
    """Environment variables that the CLI reads. They are kept even if they hold a harness's key."""
    project_files: tuple[str, ...] = ()
    """Glob patterns for a project's configuration of this CLI, where that can run code."""

    def __init__(self, options: Options) -> None:
        self.options = options

    @abstractmethod
    async def connect(self, launch: Launch) -> Session:
        """Start the CLI with all of `launch.settings`, resuming `launch.session` if there is one.

        Raise `CliFailure("session-lost", ...)` rather than begin another session in its place.
        """

    async def catalog(self, launch: Launch) -> Catalog:
        """List the models. Like `account` and `quota`, it runs in an empty folder."""
        return Catalog()

    async def account(self, launch: Launch) -> Account:
        return Account()

    async def quota(self, launch: Launch) -> Quota | None:
        """Read the account's windows without calling a model, if the CLI can."""
        return None

    async def sessions(self, launch: Launch) -> Sequence[NativeSession]:
        """List the CLI's sessions in the directory. Called only if `capabilities.adopt`."""
        raise NotImplementedError

    async def history(self, launch: Launch) -> Sequence[Said]:
        """Read back `launch.session`, oldest first. Called only if `capabilities.adopt`."""
        raise NotImplementedError

    def identity(self, environment: Mapping[str, str]) -> str | None:
        """Text that changes with the account, but not with a token refresh; None if unknown.

        It is read before every run, so it starts no process. Only its digest is kept. A CLI
        with several providers gives a line for each, so that one more login is no change.
        """
        return None

    def accepts(self, program: Path) -> bool:
        """Whether a program that was found by name is really this CLI."""
        return True
