"""A conversation, kept as one JSON line a message. A crash can lose only an unfinished line."""

import json
import os
import re
import uuid
from itertools import groupby
from pathlib import Path
from typing import Self

from cliworker.adapter import CliFailure, Message


class Conversation:
    def __init__(self, file: Path) -> None:
        self._file = file
        self.id = file.stem
        *self._lines, _unfinished = file.read_bytes().split(b"\n")
        try:
            self._messages: list[Message] = [json.loads(line) for line in self._lines]
        except ValueError:
            raise CliFailure("session-lost", f"The conversation in {file} is damaged.") from None

    @classmethod
    def begin(cls, scratch: Path) -> Self:
        for folder in (scratch.parent, scratch):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        file = scratch / f"{uuid.uuid4()}.jsonl"
        file.touch(mode=0o600, exist_ok=False)
        return cls(file)

    @classmethod
    def resume(cls, scratch: Path, id: str) -> Self:
        """The one to fork is in another worker's folder, beside this one's."""
        if re.fullmatch(r"[0-9a-f-]{36}", id):
            for folder in (scratch, *scratch.parent.glob("*")):
                if (file := folder / f"{id}.jsonl").is_file():
                    return cls(file)
        raise CliFailure("session-lost", f"The conversation {id} is no longer kept.")

    def fork(self, scratch: Path) -> Self:
        fork = self.begin(scratch)
        fork.add(*self._messages)
        return fork

    def add(self, *messages: Message) -> None:
        lines = [json.dumps(message).encode() for message in messages]
        self._write_tail(lines)
        self._lines += lines
        self._messages += messages

    def take_back(self) -> None:
        """Forget the last message."""
        del self._lines[-1], self._messages[-1]
        self._write_tail([])

    def to_send(self) -> list[Message]:
        """Prompts that got no answer are joined to the next, since some models need turns."""
        runs = groupby(self._messages, key=lambda message: message["role"])
        return [{"role": role, "content": _joined(list(run))} for role, run in runs]

    def _write_tail(self, lines: list[bytes]) -> None:
        with self._file.open("r+b") as file:
            file.truncate(sum(len(line) + 1 for line in self._lines))
            file.seek(0, os.SEEK_END)
            file.writelines(line + b"\n" for line in lines)
            file.flush()
            os.fsync(file.fileno())


def _joined(messages: list[Message]) -> str | list[Message]:
    text = "\n\n".join(message["text"] for message in messages)
    urls = [url for message in messages for url in message.get("images", ())]
    images = [{"type": "image_url", "image_url": {"url": url}} for url in urls]
    return [{"type": "text", "text": text}, *images] if images else text
