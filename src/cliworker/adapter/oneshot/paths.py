"""Dotted paths into JSON, such as `data.choices.0.text`."""

import re
from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import AfterValidator


def _check(path: str) -> str:
    if not all(path.split(".")):
        raise ValueError(f"{path!r} is no path; write keys with dots between, as in data.text")
    return path


JsonPath = Annotated[str, AfterValidator(_check)]


def find_all(document: Any, path: str) -> list[Any]:
    """A number picks from a list, from its end if negative; `*` takes every item."""
    found = [document]
    for key in path.split("."):
        found = [child for value in found for child in _children(value, key) if child is not None]
    return found


def find(document: Any, path: str | None) -> Any:
    """The last value at the path, or None."""
    found = find_all(document, path) if path else []
    return found[-1] if found else None


def matches(document: Any, wanted: Mapping[str, Any]) -> bool:
    return all(find(document, path) == value for path, value in wanted.items())


def _children(value: Any, key: str) -> list[Any]:
    if isinstance(value, dict):
        return list(value.values()) if key == "*" else [value.get(key)]
    if not isinstance(value, list):
        return []
    if re.fullmatch(r"-?[0-9]+", key):
        return value[int(key) :][:1] if -len(value) <= int(key) else []
    return value if key == "*" else []
