"""What a run did to files, as measured by us."""

from pathlib import Path
from typing import Literal

from cliworker.model.base import Data


class Change(Data):
    """One changed file. Line counts are null for a binary file."""

    path: str
    status: Literal["added", "modified", "deleted"]
    added: int | None
    removed: int | None


class Merge(Data):
    """One `apply` of a private copy's work, kept so that it can be undone."""

    worker: int
    directory: Path
    before: str
    after: str
    paths: list[str]
    at: float


class Check(Data):
    """The outcome of the command that tested a run's work; `output` is its end."""

    command: str
    passed: bool
    output: str
