"""What each wire format provides."""

import json
import uuid
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from cliworker.testing.model._request import Json, Request
from cliworker.testing.model._steps import Call, Fail, Say, Usage


@dataclass(frozen=True)
class Reply:
    """One successful answer."""

    model: str | None
    usage: Usage
    say: Say
    calls: Sequence[Call] = ()

    def pieces(self) -> list[str]:
        text = self.say.text
        size = max(1, -(-len(text) // self.say.chunks))
        return [text[start : start + size] for start in range(0, len(text), size)]


class Dialect(Protocol):
    def read(self, raw: Request) -> Request:
        """Fill in the neutral views."""

    def whole(self, reply: Reply) -> Json:
        """The answer to a request that is not streamed."""

    def stream(self, reply: Reply) -> Iterator[str | None]:
        """Server-sent events, with `None` between the content and the closing events."""

    def error(self, status: int, message: str) -> Json: ...

    def usage_limit(self, resets_at: int) -> Fail: ...


def new_id(prefix: str) -> str:
    return prefix + uuid.uuid4().hex[:24]


def data(payload: Json) -> str:
    return f"data: {json.dumps(payload)}\n\n"


def event(kind: str, **fields: object) -> str:
    return f"event: {kind}\n" + data({"type": kind, **fields})
