"""Codex's record of a thread: the only trace of a command that the sandbox stopped at once."""

import json
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from cliworker.adapter import Message, files
from cliworker_codex._items import text_of

# The second form is from newer models, which run their commands from a script.
_FAILED = re.compile(r'^Process exited with code [^0]|"exit_code": ?[^0 ]', re.MULTILINE)
_IN_SCRIPT = re.compile(r'\bcmd"?\s*:\s*("(?:[^"\\]|\\.)*")')


class FailedCall(NamedTuple):
    id: str
    command: str
    output: str


class Rollout:
    """Reads what is added from now on. The format is Codex's own, so nothing here may fail."""

    def __init__(self, path: str | None) -> None:
        self._tail = files.Tail(Path(path)) if path else None
        self._commands: dict[str, str] = {}

    def failed_calls(self) -> list[FailedCall]:
        calls = []
        for line in self._tail.lines() if self._tail else ():
            with suppress(ValueError, LookupError, TypeError):
                if b'"call_id"' in line and (call := self._take(json.loads(line)["payload"])):
                    calls.append(call)
        return calls

    def _take(self, record: Message) -> FailedCall | None:
        id = record["call_id"]
        if record["type"].endswith("_call"):
            self._commands[id] = _command(record)
        elif record["type"].endswith("_call_output"):
            command, output = self._commands.pop(id), text_of(record["output"])
            if _FAILED.search(output):
                return FailedCall(id, command, output)
        return None


def _command(call: Message) -> str:
    if call["name"] == "exec":
        return "; ".join(map(json.loads, _IN_SCRIPT.findall(call["input"]))) or call["input"]
    return str(json.loads(call["arguments"])["cmd"])
