"""What the suite must be told about a CLI."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from cliworker.testing.model import Call, Request


@dataclass(frozen=True, kw_only=True)
class Subject:
    KEY: ClassVar[str] = "sk-conformance-5f1c0de9a7b34e62"
    """Give the CLI this as its key. The suite checks that it arrives, and is never stored."""

    name: str
    """As in `cliworker run NAME`."""
    path: Sequence[Path] = ()
    """Folders to put first on PATH."""

    write: Callable[[Path, str], Call] | None = None
    """How the model creates a file, given its absolute path and one line. None: it has no tools."""
    shell: Callable[[str], Call] | None = None
    """How the model runs a command and waits for it."""
    escalate: Callable[[str], Call] | None = None
    """How it asks to run one outside the CLI's sandbox, if the CLI has a sandbox."""

    model: str | None = None
    """One to select, and not the default. None: the CLI offers no choice."""
    effort: str | None = None
    """One that `model` takes, and not its default."""
    selected: Callable[[Request], bool] | None = None
    """Whether a request shows both, if not simply as `request.model` and `request.effort`."""

    plant: Callable[[Path, Path], None] | None = None
    """`plant(project, marker)` writes project configuration that creates `marker` if it runs."""
    instructions: str | None = "AGENTS.md"
    """The project's instruction file. None: the CLI reads none."""
    user_config: Sequence[Path] = ()
    """The user's own configuration files, which no run may change."""
