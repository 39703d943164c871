"""What passes between the runtime and an adapter during a turn."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from cliworker.model.account import Quota
from cliworker.model.event import Step, StepKind, StepStatus
from cliworker.model.question import Answer, Field
from cliworker.model.run import Auth, Usage


@dataclass(frozen=True)
class Image:
    path: Path
    """Our own copy, which outlasts the run."""
    media_type: str

    def base64(self) -> str:
        return base64.b64encode(self.path.read_bytes()).decode()


@dataclass(frozen=True)
class Prompt:
    """It must reach the model as text, even when it looks like a command or an option."""

    text: str
    images: Sequence[Image] = ()

    @property
    def literal(self) -> str:
        """The text, with a word in front if a CLI might take it for a command or an option."""
        special = self.text.lstrip().startswith(("/", "-", "!", "@"))
        return f"Message:\n{self.text}" if special else self.text


@dataclass(frozen=True)
class Outcome:
    """The CLI said that the turn is over, and reported no failure."""

    reply: str | None = None
    """The final answer, where the CLI names one. Otherwise the reported text is the reply."""
    truncated: bool = False


@dataclass(frozen=True, kw_only=True)
class Approval:
    """Something that the CLI will do only with permission."""

    kind: StepKind
    title: str
    step: str | None = None
    command: str | Sequence[str] | None = None
    """For a command: exactly what would run. Leave it out unless sure, since rules match it."""
    directory: str | None = None
    paths: Sequence[str] = ()
    """For an edit or a read: every file that it touches. Inside the project, no one is asked."""
    tool: str | None = None
    """For any other tool: its name, which the person can allow for good."""
    detail: str = ""


@dataclass(frozen=True)
class Said:
    """One entry of a session's history."""

    kind: Literal["prompt", "text", "step"]
    text: str = ""
    step: Step | None = None


class Reporter:
    """Where an adapter reports. This base class drops everything and refuses every request."""

    def session(self, id: str) -> None:
        """Report the native session's id as soon as the CLI gives it."""

    def running_on(
        self, *, model: str | None = None, effort: str | None = None, auth: Auth | None = None
    ) -> None:
        """Report what the CLI says that it really uses."""

    def text(self, piece: str, message: str | None = None) -> None:
        """Report more of the answer. A new `message` id, or a step, begins a new paragraph."""

    def thought(self, piece: str) -> None:
        """Report more of the model's reasoning."""

    def step(
        self,
        id: str,
        *,
        kind: StepKind | None = None,
        title: str | None = None,
        status: StepStatus | None = None,
        paths: Sequence[str] | None = None,
        output: str | None = None,
    ) -> None:
        """Begin or update a tool step. What is left out stays as it was."""

    def denial(self, action: str, step: str | None = None) -> None:
        """Report that the CLI's own policy refused something.

        An approval that we refused is already listed, and is recognised here by its `step`.
        """

    def usage(self, usage: Usage) -> None:
        """Report this turn's figures so far. Null ones stay as they were."""

    def quota(self, quota: Quota) -> None:
        """Report the account's windows."""

    def alive(self) -> None:
        """Report progress that has nothing to show, so that the turn does not count as stalled."""

    def note(self, text: str) -> None:
        """Report a warning or a retry."""

    def noise(self, text: str) -> None:
        """Report output from outside the protocol."""

    async def approve(self, approval: Approval) -> bool:
        """Whether the CLI may do this, once. Cancel the call if the CLI withdraws its request."""
        return False

    async def ask(self, title: str, fields: Sequence[Field]) -> Answer | None:
        """Put the CLI's own question to the person. None if nobody answers."""
        return None
