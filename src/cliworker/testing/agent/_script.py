"""How actions travel inside a prompt."""

from __future__ import annotations

import functools
import json
import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any, Concatenate, ParamSpec

    from cliworker.testing.agent._turn import Turn

    P = ParamSpec("P")
    Json = dict[str, Any]
    Action = tuple[str, tuple[object, ...], dict[str, object]]
    File = str | os.PathLike[str]

_MARKER = "scripted-agent:["
_PLAYERS: dict[str, Callable[..., None]] = {}


def action(player: Callable[Concatenate[Turn, P], None]) -> Callable[P, Action]:
    """Calling the decorated function only records the call. The agent makes it, given a turn."""
    _PLAYERS[player.__name__] = player

    @functools.wraps(player)
    def record(*args: P.args, **kwargs: P.kwargs) -> Action:
        return player.__name__, args, kwargs

    return record


def script(*actions: Action) -> str:
    """Prompt text that plays `actions`, alone or anywhere in a longer prompt."""
    return _MARKER[:-1] + json.dumps(actions, default=_encode, separators=(",", ":"))


def find(text: str) -> list[Action] | None:
    """The last script in `text`. One quoted inside another is only an argument."""
    actions, end = None, 0
    while (start := text.find(_MARKER, end)) >= 0:
        decoder = json.JSONDecoder(object_hook=_decode)
        actions, end = decoder.raw_decode(text, start + len(_MARKER) - 1)
    return actions


def play(turn: Turn, actions: Iterable[Action]) -> None:
    for name, args, kwargs in actions:
        _PLAYERS[name](turn, *args, **kwargs)


def _encode(value: bytes | File) -> object:
    return {"$bytes": value.hex()} if isinstance(value, bytes) else os.fspath(value)


def _decode(value: Json) -> object:
    return bytes.fromhex(value["$bytes"]) if "$bytes" in value else value
