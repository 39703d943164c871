"""Validation errors in words that say what to change."""

from collections.abc import Iterable
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError

from cliworker.model.errors import Refused
from cliworker.text import suggestion

M = TypeVar("M", bound=BaseModel)


class Invalid(Refused):
    def __init__(self, problems: list[tuple[tuple[str, ...], str]]) -> None:
        super().__init__(" ".join(f"{'.'.join(key)}: {cause}" for key, cause in problems))
        self.problems = problems


def validate(model: type[M], data: object, at: tuple[str, ...] = (), also: Iterable[str] = ()) -> M:
    """`at` is where the data sits; `also` lists other keys that a mistyped one may have meant."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        problems = []
        for found in error.errors(include_input=False)[:5]:
            key = tuple(map(str, found["loc"]))
            if found["type"] == "extra_forbidden":
                cause = "unknown key." + suggestion(key[-1], sorted({*_keys(model), *also}))
            else:
                cause = found["msg"].removeprefix("Value error, ").rstrip(".") + "."
            problems.append(((*at, *key), cause))
        raise Invalid(problems) from None


def _keys(annotation: Any) -> Iterable[str]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        for name, field in annotation.model_fields.items():
            yield field.alias or name
            yield from _keys(field.annotation)
    for argument in get_args(annotation):
        yield from _keys(argument)
