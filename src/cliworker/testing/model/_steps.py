"""What the model can be told to do."""

import time
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from threading import Event
from typing import Literal, TypeAlias

from cliworker.testing.model._request import Json, Request

Stop = Literal["end", "length", "refusal", "cut", "unsaid"]


@dataclass(frozen=True)
class Say:
    """Answer with text.

    In place of the closing events, `stop="cut"` drops the connection, and `"unsaid"` ends the
    stream in good order, as a proxy may.
    """

    text: str
    _: KW_ONLY
    chunks: int = 3
    thinking: str = ""
    stop: Stop = "end"
    hold: Event | None = None
    """Keep the stream open after the text, until this is set."""


@dataclass(frozen=True)
class Call:
    """Call a tool. Text arguments make it a freeform call; a list of calls runs in parallel."""

    name: str
    arguments: Json | str = field(default_factory=dict)
    _: KW_ONLY
    namespace: str | None = None
    say: str = ""


@dataclass(frozen=True)
class Fail:
    """Answer with an HTTP error. A text body becomes the message of the dialect's error shape."""

    status: int
    body: Json | str = "Scripted failure."
    headers: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Unauthorized(Fail):
    status: int = 401
    body: Json | str = "Invalid API key."


@dataclass(frozen=True)
class RateLimited(Fail):
    status: int = 429
    body: Json | str = "Rate limit reached. Try again later."


@dataclass(frozen=True)
class UsageLimit:
    """The account's allowance is spent until `resets_at` (Unix time; by default in an hour)."""

    resets_at: int = field(default_factory=lambda: int(time.time()) + 3600)


@dataclass(frozen=True)
class Empty:
    """End the turn properly, with no text and no tool call."""


@dataclass(frozen=True)
class Hang:
    """Send nothing, not even headers, until the event is set; then play `then`."""

    until: Event = field(default_factory=Event)
    then: "Step" = Say("Done.")


@dataclass(frozen=True)
class Usage:
    """Tokens reported for each model call. `input` includes `cached`."""

    input: int = 100
    output: int = 20
    cached: int = 0


Step: TypeAlias = (
    Say | Call | list[Call] | Fail | UsageLimit | Empty | Hang | Callable[[Request], "Step"]
)
