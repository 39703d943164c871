"""Standard output. A notice in a reply counts as heard only once the client has been sent it."""

import io
import json
import sys
import threading

from cliworker.service.client import Receipts

_PATIENCE_SECONDS = 60


class Output(io.TextIOWrapper):
    def __init__(self) -> None:
        wire = io.FileIO(sys.stdout.fileno(), "w", closefd=False)
        super().__init__(io.BufferedWriter(wire), encoding="utf-8", newline="\n")
        self._owed: dict[str, tuple[Receipts, threading.Timer]] = {}

    def owe(self, request: object, receipts: Receipts) -> None:
        """The SDK drops, without a word, a result whose request is cancelled at the last moment."""
        timer = threading.Timer(_PATIENCE_SECONDS, lambda: self._take(request).withhold())
        timer.daemon = True
        self._owed[str(request)] = receipts, timer
        timer.start()

    def write(self, line: str, /) -> int:
        message = json.loads(line) if self._owed else {}
        with self._take(message["id"]) if "result" in message else Receipts():
            written = super().write(line)
            self.flush()
        return written

    def _take(self, request: object) -> Receipts:
        receipts, timer = self._owed.pop(str(request), (Receipts(), None))
        if timer:
            timer.cancel()
        return receipts
