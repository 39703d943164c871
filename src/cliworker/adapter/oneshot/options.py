"""The keys of a one-shot recipe."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator, Field, ValidationInfo, field_validator

from cliworker.adapter.api import Options
from cliworker.adapter.oneshot.arguments import Arguments
from cliworker.adapter.oneshot.paths import JsonPath
from cliworker.model.base import Data
from cliworker.model.selection import Access


def _check_pattern(pattern: str) -> str:
    try:
        groups = re.compile(pattern).groups
    except re.error as error:
        raise ValueError(f"it is no regular expression: {error}") from None
    if groups != 1:
        raise ValueError(f"it needs exactly one capture group, and has {groups}")
    return pattern


Pattern = Annotated[str, AfterValidator(_check_pattern)]
Match = dict[JsonPath, str | bool | int]


class TextOutput(Data):
    session_pattern: Pattern | None = None
    text_pattern: Pattern | None = None
    error_pattern: Pattern | None = None
    model_pattern: Pattern | None = None

    @property
    def names_session(self) -> bool:
        return self.session_pattern is not None


class JsonOutput(Data):
    text: JsonPath
    session: JsonPath | None = None
    error: JsonPath | None = None
    model: JsonPath | None = None

    @property
    def names_session(self) -> bool:
        return self.session is not None


class LinesOutput(JsonOutput):
    when: Match = {}
    """Only lines with these values give text."""
    join: bool = False
    """The texts are pieces of the reply. Otherwise the last one is the reply."""
    end: Match = {}
    """The line with these values ends the turn. Otherwise the exit does."""


class Models(Data):
    command: list[str] = Field(min_length=1)
    format: Literal["lines", "json"] = "lines"
    path: JsonPath = "*"
    pattern: Pattern = r"^\s*(\S+)"
    efforts: list[str] = []


class Recipe(Options):
    access: dict[Access, list[str]] = Field(default={"full": []}, min_length=1)
    output: TextOutput | JsonOutput
    args: Arguments = Field(default_factory=Arguments)
    models: Models | None = None
    project_files: list[str] = []

    @field_validator("args")
    @classmethod
    def _check_resume(cls, args: Arguments, info: ValidationInfo) -> Arguments:
        output = info.data.get("output")
        if args.resume and output and not (args.new or output.names_session):
            key = "session_pattern" if isinstance(output, TextOutput) else "session"
            raise ValueError(f"resume needs a session id, so set output.{key} or args.new")
        return args


class TextRecipe(Recipe):
    output: TextOutput = Field(default_factory=TextOutput)


class JsonRecipe(Recipe):
    output: JsonOutput


class LinesRecipe(Recipe):
    output: LinesOutput
