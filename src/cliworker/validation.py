"""Validation errors in words that say what to change."""

from collections.abc import Iterable
from typing import Any, TypeVar, get_args, get_origin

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
                cause = _unknown(key[-1], [*_keys(model, at), *((*at, each) for each in also)])
            else:
                cause = found["msg"].removeprefix("Value error, ").rstrip(".") + "."
            problems.append(((*at, *key), cause))
        raise Invalid(problems) from None


def _unknown(name: str, known: list[tuple[str, ...]]) -> str:
    if tables := sorted({".".join(key[:-1]) for key in known if key[-1] == name}):
        places = (f"under {table}" if table else "at the top level" for table in tables)
        return f"unknown key here. It belongs {' or '.join(places)}."
    return "unknown key." + suggestion(name, sorted({key[-1] for key in known}))


def _keys(annotation: Any, at: tuple[str, ...]) -> Iterable[tuple[str, ...]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        for name, field in annotation.model_fields.items():
            yield (key := (*at, field.alias or name))
            yield from _keys(field.annotation, key)
    for argument in get_args(annotation):
        yield from _keys(argument, (*at, "*") if get_origin(annotation) is dict else at)
