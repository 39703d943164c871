"""The sessions that Claude Code keeps on disk. It has no request that lists or reads them."""

import glob
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from cliworker import limits
from cliworker.adapter import CliFailure, Message, NativeSession, Said
from cliworker.adapter.history import History
from cliworker.model.event import Step
from cliworker_claude._tools import blocks_of, step_of, text_of

_FOLDER_CHARS = 200
"""A longer folder name is cut, and a hash is added."""
_OPENING_LINES = 200


def sessions(home: Path, directory: Path) -> list[NativeSession]:
    # One dash for each UTF-16 unit.
    name = re.sub("[^a-zA-Z0-9]", lambda it: "--" if it[0] > "\uffff" else "-", str(directory))
    folder = name if len(name) <= _FOLDER_CHARS else f"{name[:_FOLDER_CHARS]}-*"
    found = filter(
        None, (_session(it, directory) for it in home.glob(f"projects/{folder}/*.jsonl"))
    )
    return sorted(found, key=lambda session: -(session.updated_at or 0))


def history(home: Path, session: str) -> list[Said]:
    files = home.glob(f"projects/*/{glob.escape(Path(session).name)}.jsonl")
    if (file := max(files, key=lambda it: it.stat().st_mtime, default=None)) is None:
        raise CliFailure("session-lost", f"Claude Code has no session {session}.")
    collected = History()
    calls: dict[str, Step] = {}
    for entry in filter(_is_dialogue, _entries(file)):
        for said in _said_in(entry, calls):
            collected.add(said)
    if not collected.entries:
        raise CliFailure("cli-error", f"No conversation could be read from {file}.")
    return collected.entries


def _session(file: Path, directory: Path) -> NativeSession | None:
    """Different directories can share a folder, so the entry's own `cwd` decides."""
    opening = filter(_is_dialogue, islice(_entries(file), _OPENING_LINES))
    if (first := next(opening, None)) is None or Path(first.get("cwd", directory)) != directory:
        return None
    title = text_of(first["message"]["content"])
    return NativeSession(id=file.stem, title=title[:200], updated_at=file.stat().st_mtime)


def _entries(file: Path) -> Iterator[Message]:
    """A line is cut short when Claude Code is killed while it writes."""
    with file.open("rb") as stream:
        while line := stream.readline(limits.LINE_BYTES):
            with suppress(ValueError, TypeError):
                yield dict(json.loads(line))


def _is_dialogue(entry: Message) -> bool:
    asides = ("isSidechain", "isMeta", "isCompactSummary", "isApiErrorMessage")
    return entry.get("type") in ("user", "assistant") and not any(map(entry.get, asides))


def _said_in(entry: Message, calls: dict[str, Step]) -> Iterator[Said]:
    for block in blocks_of(entry["message"]["content"]):
        if block["type"] == "text":
            yield Said("prompt" if entry["type"] == "user" else "text", block["text"])
        elif block["type"] == "tool_use":
            calls[block["id"]] = step_of(block["id"], block["name"], block["input"])
        elif step := calls.pop(block.get("tool_use_id", ""), None):
            step.status = "failed" if block.get("is_error") else "done"
            yield Said("step", step=step)
