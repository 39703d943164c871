"""Questions that only a person may answer."""

from typing import Literal

from cliworker.model.base import Data

Answer = dict[str, str]
"""The chosen value, or the typed text, by field id."""


class Option(Data):
    value: str
    label: str
    description: str = ""


class Field(Data):
    """One choice. The first option is the one to suggest."""

    id: str
    label: str
    options: list[Option] = []
    takes_text: bool = False


class Form(Data):
    """What is asked. `detail` is exact text, such as a command or a diff."""

    kind: Literal["selection", "approval", "consent", "question"]
    title: str
    detail: str = ""
    fields: list[Field]


class Question(Form):
    """A form that was put, and what became of it."""

    id: str
    key: str
    """Askers with the same key share one question."""
    project: str
    conversation: str
    worker: int | None = None
    """The id of the worker whose turn waits on it."""
    asked_at: float
    state: Literal["open", "answered", "cancelled"] = "open"
    answer: Answer | None = None


class AnswerNeeded(Exception):
    """The call changed nothing. Put the question, then repeat the call with the question's id."""

    def __init__(self, question: Question) -> None:
        super().__init__(question.title)
        self.question = question
