"""What a start or a follow-up may ask for."""

from typing import Any

from pydantic import Base64Bytes, Field, PositiveFloat, field_validator

from cliworker import limits
from cliworker.model.base import Data
from cliworker.model.selection import Access


class Upload(Data):
    """A file that has no path, such as a pasted image."""

    name: str
    data: Base64Bytes


class Task(Data):
    prompt: str
    model: str | None = None
    effort: str | None = None
    speed: str | None = None
    files: list[str] = []
    images: list[str] = []
    uploads: list[Upload] = []
    diff: str | None = None
    """`uncommitted`, a git ref, or a worker's run as `NAME` or `NAME:RUN`."""
    accept: list[str] = []
    check: str | None = None
    retries: int = Field(default=0, ge=0, le=limits.RETRIES)
    output_schema: dict[str, Any] | None = Field(default=None, alias="schema")
    timeout: PositiveFloat | None = Field(default=None, allow_inf_nan=False)

    @field_validator("prompt")
    @classmethod
    def _is_a_prompt(cls, prompt: str) -> str:
        if len(prompt) > limits.PROMPT_CHARS:
            raise ValueError(f"it is over {limits.PROMPT_CHARS:,} characters. Name a file instead")
        if not prompt.strip():
            raise ValueError("it is empty. Say what the worker should do")
        if "\0" in prompt:
            raise ValueError("it holds a NUL character. If it came from a file, save that as UTF-8")
        try:
            prompt.encode()
        except UnicodeEncodeError:
            raise ValueError("it is not UTF-8 text") from None
        return prompt


class Start(Task):
    cli: str
    name: str | None = None
    access: Access | None = None
    role: str | None = None
    """A role's name, or the text of one."""
    dir: str | None = None
    isolate: bool = False


class FollowUp(Task):
    worker: str
    steer: bool = False
    new_session: bool = False
    at_reset: bool = False
