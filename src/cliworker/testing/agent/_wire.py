"""JSON-RPC lines on stdio. A thread reads, so that a busy turn still hears a cancel."""

from __future__ import annotations

import json
import os
import sys
from queue import SimpleQueue
from threading import Thread

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from cliworker.testing.agent._script import Json

    Inbox = SimpleQueue[Any]

CANCEL = object()


class RpcError(Exception):
    def __init__(self, code: int, message: str, data: object = None) -> None:
        super().__init__(message)
        self.body = {"code": code, "message": message} | ({} if data is None else {"data": data})


class Wire:
    def __init__(self) -> None:
        self.stubborn = False
        """Ignore cancels and the end of input."""
        self.requests: SimpleQueue[tuple[Json, Inbox]] = SimpleQueue()
        self._prompts: dict[str, Inbox] = {}
        self._asked: list[Inbox] = []

    def listen(self) -> None:
        Thread(target=self._read, daemon=True).start()

    def ask(self, method: str, params: Json, inbox: Inbox) -> None:
        """Send a request. Ids count from 0, overlapping the client's as real agents' do."""
        self._asked.append(inbox)
        write(frame({"id": len(self._asked) - 1, "method": method, "params": params}))

    def _read(self) -> None:
        try:
            for line in filter(bytes.strip, sys.stdin.buffer):
                self._deliver(json.loads(line))
        except (ValueError, LookupError, TypeError) as error:
            print(f"The client broke the protocol: {error!r}", file=sys.stderr, flush=True)
            os._exit(1)
        if not self.stubborn:
            os._exit(0)

    def _deliver(self, message: Json) -> None:
        method = message.get("method")
        if method is None:
            self._asked[message["id"]].put(message)
        elif "id" in message:
            inbox: Inbox = SimpleQueue()
            if method == "session/prompt":
                self._prompts[message["params"]["sessionId"]] = inbox
            self.requests.put((message, inbox))
        elif method == "session/cancel" and not self.stubborn:
            self._prompts.get(message["params"]["sessionId"], SimpleQueue()).put(CANCEL)


def frame(message: Json) -> bytes:
    return json.dumps({"jsonrpc": "2.0", **message}, separators=(",", ":")).encode() + b"\n"


def write(content: bytes) -> None:
    sys.stdout.buffer.write(content)
    sys.stdout.buffer.flush()
