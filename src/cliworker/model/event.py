"""The record of a worker's conversation."""

from typing import Literal

from cliworker.model.base import Data
from cliworker.model.run import Result

StepKind = Literal["command", "edit", "read", "search", "fetch", "other"]
StepStatus = Literal["running", "done", "failed", "denied", "unknown"]

EventKind = Literal[
    "prompt",  # the sender's own words
    "packet",  # what we told the worker besides: role, files, criteria
    "text",  # a piece of the worker's answer
    "thought",
    "step",
    "question",
    "answer",
    "denial",
    "note",  # a warning or a retry
    "noise",  # what the CLI printed outside its protocol
    "end",
]


class Step(Data):
    """One use of a tool. A later event with the same id, in the same run, replaces it."""

    id: str
    kind: StepKind = "other"
    title: str = ""
    status: StepStatus = "running"
    paths: list[str] = []
    output: str | None = None


class Event(Data):
    """`seq` rises by one through all of a worker's runs. Run 0 holds an adopted history."""

    seq: int
    run: int
    at: float
    kind: EventKind
    text: str | None = None
    step: Step | None = None
    result: Result | None = None
    """On `end`, without the reply, which the `text` events hold."""
