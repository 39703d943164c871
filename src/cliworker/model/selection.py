"""What a worker runs with."""

from typing import Literal

from pydantic import Field

from cliworker.model.base import Data

Access = Literal["read", "edit", "full"]
ACCESS_LEVELS: tuple[Access, ...] = ("read", "edit", "full")
"""From narrowest to widest."""


class Role(Data):
    """Standing instructions for a worker. Typed text is a role with no name."""

    name: str | None = None
    summary: str = ""
    prompt: str = Field(min_length=1, max_length=30_000)


class Selection(Data):
    """Model, effort and speed tier are null where the CLI's own default applies."""

    model: str | None = None
    effort: str | None = None
    speed: str | None = None
    access: Access = "edit"
