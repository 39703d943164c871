"""Qwen Code's log of model calls, which alone shows at once how a reply ended."""

import json
import shutil
from contextlib import suppress
from pathlib import Path

from cliworker.adapter import Message

_MAIN_AGENT = "########"
"""In the id of a prompt that is neither a subagent's nor a side question."""


class CallLog:
    """It writes one file for each call, with any provider, before it goes on."""

    def __init__(self, folder: Path, persons_own: Path | None) -> None:
        self._folder = folder
        self._persons_own = persons_own
        self._finish: str | None = None

    def arguments(self) -> list[str]:
        return ["--openai-logging", f"--openai-logging-dir={self._folder}"]

    def collect(self) -> None:
        """Each file holds the whole conversation, so it is kept only if the person wants it."""
        for file in sorted(self._folder.glob("*.json")):
            with suppress(OSError, ValueError):  # It is still being written.
                self._take(json.loads(file.read_bytes()))
                self._hand_over(file)
                file.unlink()

    def take_finish_reason(self) -> str | None:
        self.collect()
        finish, self._finish = self._finish, None
        return finish

    def _hand_over(self, file: Path) -> None:
        if self._persons_own:
            with suppress(OSError):  # Qwen Code too goes on without its log.
                self._persons_own.mkdir(parents=True, exist_ok=True)
                shutil.copy(file, self._persons_own)

    def _take(self, call: Message) -> None:
        match call:
            case {"context": {"promptId": str(id)}, "response": {"choices": [dict(choice), *_]}}:
                if _MAIN_AGENT in id:
                    self._finish = choice.get("finish_reason")
