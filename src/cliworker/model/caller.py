"""Who is calling, and from where."""

from functools import cached_property
from pathlib import Path
from typing import Literal

from pydantic import Field

from cliworker.model.base import Data


class Caller(Data):
    """The context of every call."""

    directory: Path
    harness: str = "terminal"
    chat: str | None = None
    """The harness's id for the conversation, if it has one."""
    environment: dict[str, str] = Field(default={}, repr=False)
    """Passed on to workers, and never stored."""
    read_only: bool = False
    """The harness is in plan or read-only mode."""
    can_ask: bool = False
    """A person is there to answer."""
    actor: Literal["person", "model", "worker"] = "person"
    answers: list[str] = []
    """Ids of the questions that this call has raised and the person has since settled."""

    @cached_property
    def project(self) -> Path:
        """The enclosing git work tree, else the directory itself."""
        directory = self.directory.resolve()
        folders = (directory, *directory.parents)
        return next((folder for folder in folders if (folder / ".git").exists()), directory)

    @property
    def conversation(self) -> str:
        return f"{self.harness}:{self.chat}" if self.chat else f"project:{self.project}"
