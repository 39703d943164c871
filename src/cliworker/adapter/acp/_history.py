"""Collects the history that an agent replays when a session is loaded."""

import json
from collections.abc import Sequence
from itertools import groupby
from typing import Any, Literal

from cliworker import limits
from cliworker.adapter.acp._updates import Updates, text_of
from cliworker.adapter.channel import Message
from cliworker.adapter.failure import CliFailure
from cliworker.adapter.turn import Reporter, Said
from cliworker.model.event import Step


class History(Reporter):
    def __init__(self, updates: Updates) -> None:
        self._updates = updates
        self._pieces: list[tuple[Literal["prompt", "text", "step"], str | None, str]] = []
        self._steps: dict[str, Message] = {}
        self._count = 0
        self._size = 0

    def add(self, update: Message) -> None:
        self._refuse_oversize(update)
        if update["sessionUpdate"] == "user_message_chunk":
            self._pieces.append(("prompt", update.get("messageId"), text_of(update)))
        else:
            self._updates.apply(update, self)

    def text(self, piece: str, message: str | None = None) -> None:
        self._pieces.append(("text", message, piece))

    def step(self, id: str, **fields: Any) -> None:
        if id not in self._steps:
            self._pieces.append(("step", id, ""))
        known = {key: value for key, value in fields.items() if value is not None}
        self._steps.setdefault(id, {"id": id}).update(known)

    def entries(self) -> Sequence[Said]:
        self._updates.release(self)
        return [
            Said(kind, step=Step(**self._steps[id]))
            if kind == "step" and id is not None
            else Said(kind, "".join(text for _, _, text in pieces))
            for (kind, id), pieces in groupby(self._pieces, key=lambda piece: piece[:2])
        ]

    def _refuse_oversize(self, update: Message) -> None:
        self._count += 1
        self._size += len(json.dumps(update, ensure_ascii=False).encode())
        if self._count > limits.HISTORY_UPDATES or self._size > limits.HISTORY_BYTES:
            limit = (
                f"{limits.HISTORY_UPDATES:,} updates or {limits.HISTORY_BYTES // limits.MIB} MiB"
            )
            raise CliFailure("cli-error", f"The session's history is longer than {limit}.")
