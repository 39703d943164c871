"""Collects the history that an agent replays when a session is loaded."""

from itertools import groupby
from typing import Any

from cliworker.adapter.acp._updates import Updates, text_of
from cliworker.adapter.channel import Message
from cliworker.adapter.history import History
from cliworker.adapter.turn import Reporter, Said
from cliworker.model.event import Step


class Replay(Reporter):
    def __init__(self, updates: Updates) -> None:
        self._updates = updates
        self._pieces = History()
        self._steps: dict[str, Step] = {}
        self._message: str | None = None

    def add(self, update: Message) -> None:
        if update["sessionUpdate"] == "user_message_chunk":
            self._updates.release(self)
            self._pieces.add(Said("prompt", text_of(update)))
        else:
            self._updates.apply(update, self)

    def text(self, piece: str, message: str | None = None) -> None:
        earlier = self._pieces.entries
        new_paragraph = message != self._message and earlier and earlier[-1].kind == "text"
        self._pieces.add(Said("text", f"\n\n{piece}" if new_paragraph else piece))
        self._message = message

    def step(self, id: str, **fields: Any) -> None:
        known = {key: value for key, value in fields.items() if value is not None}
        self._steps[id] = Step(id=id, **known)
        self._pieces.add(Said("step", step=self._steps[id]))

    def entries(self) -> list[Said]:
        """Chunks are joined; a step stands where it began, as it ended."""
        self._updates.release(self)
        entries, steps = [], dict(self._steps)
        for kind, pieces in groupby(self._pieces.entries, key=lambda piece: piece.kind):
            if kind == "step":
                ids = (piece.step.id for piece in pieces if piece.step)
                entries += [Said(kind, step=steps.pop(id)) for id in ids if id in steps]
            else:
                entries.append(Said(kind, "".join(piece.text for piece in pieces)))
        return entries
