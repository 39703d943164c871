"""A recipe's `args`: groups of arguments with placeholders."""

import re
from collections.abc import Mapping, Sequence

from pydantic import ValidationInfo, field_validator

from cliworker.adapter.failure import CliFailure
from cliworker.model.base import Data

_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_ALWAYS = ("prompt", "cwd")
_OWN = {
    "cwd": ("cwd",),
    "new": ("session",),
    "resume": ("session",),
    "model": ("model",),
    "effort": ("effort",),
    "speed": ("speed",),
    "images": ("image", "index"),
    "prompt": ("prompt",),
}
"""The placeholders that a group may use. It must use the first."""


class Arguments(Data):
    """A group is passed only when the turn has a value for it."""

    base: list[str] = []
    cwd: list[str] = []
    new: list[str] = []
    resume: list[str] = []
    model: list[str] = []
    effort: list[str] = []
    speed: list[str] = []
    images: list[str] = []
    prompt: list[str] = []
    extra: list[str] = []

    @field_validator("*")
    @classmethod
    def _check_placeholders(cls, group: list[str], info: ValidationInfo) -> list[str]:
        own = _OWN.get(info.field_name or "", ())
        known, used = own or _ALWAYS, _placeholders(group)
        if unknown := sorted(used.difference(known)):
            choices = " and ".join(f"{{{name}}}" for name in known)
            raise ValueError(f"{{{unknown[0]}}} is no placeholder here; use {choices}")
        if group and own and own[0] not in used:
            raise ValueError(f"it must contain {{{own[0]}}}")
        return group

    @property
    def carry_prompt(self) -> bool:
        return "prompt" in _placeholders([*self.base, *self.prompt, *self.extra])

    def setting(self, name: str, value: str | None) -> list[str]:
        """The group `name`, filled in. A value that cannot be passed is never dropped."""
        if value is None:
            return []
        group: list[str] = getattr(self, name)
        if not group:
            raise CliFailure("cli-error", f"The recipe has no args.{name} to pass {value!r} with.")
        if value.startswith("-"):
            raise CliFailure("cli-error", f"The CLI would take {value!r} for an option.")
        return fill(group, {_OWN[name][0]: value})


def fill(group: Sequence[str], values: Mapping[str, str]) -> list[str]:
    """In one pass, so that a value which looks like a placeholder stays as it is."""
    return [_PLACEHOLDER.sub(lambda found: values[found[1]], argument) for argument in group]


def _placeholders(group: Sequence[str]) -> set[str]:
    return {name for argument in group for name in _PLACEHOLDER.findall(argument)}
