"""News for a conversation."""

from typing import Literal

from cliworker.model.base import Data

MARK = "[cliworker]"
"""Begins every text that we put into a conversation, so that it is never taken for the person's."""


class Notice(Data):
    id: int = 0
    conversation: str
    kind: Literal["ended", "waiting"]
    job: str
    """The id of the job that it is about."""
    worker: int | None = None
    headline: str
    """One line in our own words: safe to show as if the person had typed it."""
    text: str
    """The headline and the details. It may quote a worker, marked as data."""
