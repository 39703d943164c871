"""What a run did to files, as measured by us."""

from typing import Literal

from cliworker.model.base import Data


class Change(Data):
    """One changed file. Line counts are null for a binary file."""

    path: str
    status: Literal["added", "modified", "deleted"]
    added: int | None
    removed: int | None


class Check(Data):
    """The outcome of the command that tested a run's work; `output` is its end."""

    command: str
    passed: bool
    output: str
