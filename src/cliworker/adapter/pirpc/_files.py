"""Session files: JSON lines, with a header and then a tree of entries."""

import json
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from cliworker.adapter.channel import Message
from cliworker.adapter.history import History
from cliworker.adapter.pirpc._tools import text_of, tool_call
from cliworker.adapter.turn import Said
from cliworker.model.account import NativeSession
from cliworker.model.event import Step

_OPENING_ENTRIES = 20
"""A session's first prompt follows its header and a few settings."""


def session_id(file: Path, directory: Path) -> str | None:
    """The id of the file's session, if that was begun in the directory."""
    # OMP puts a title in front of the header.
    header = next((it for it in islice(_entries(file), 2) if it.get("type") == "session"), None)
    return header["id"] if header and Path(header["cwd"]).resolve() == directory.resolve() else None


def summary(id: str, file: Path) -> NativeSession:
    opening = (it.get("message") or {} for it in islice(_entries(file), _OPENING_ENTRIES))
    prompt = next((text_of(it["content"]) for it in opening if it.get("role") == "user"), "")
    title = " ".join(prompt[:200].split())
    return NativeSession(id=id, title=title, updated_at=file.stat().st_mtime)


def read_history(file: Path) -> list[Said]:
    history = History()
    messages = [entry["message"] for entry in _branch(file) if entry["type"] == "message"]
    results = {it["toolCallId"]: it for it in messages if it["role"] == "toolResult"}
    for message in messages:
        for said in _said(message, results):
            history.add(said)
    return history.entries


def _said(message: Message, results: dict[str, Message]) -> Iterator[Said]:
    if message["role"] in ("user", "assistant") and (text := text_of(message["content"])):
        yield Said("prompt" if message["role"] == "user" else "text", text)
    if message["role"] == "assistant":
        calls = (block for block in message["content"] if block["type"] == "toolCall")
        yield from (Said("step", step=_step(it, results.get(it["id"]))) for it in calls)


def _step(block: Message, result: Message | None) -> Step:
    call = tool_call(block["id"], block["name"], block.get("arguments"))
    step = Step(id=call.id, kind=call.kind, title=call.title, paths=call.paths, status="unknown")
    if result:
        step.status = "failed" if result.get("isError") else "done"
        step.output = text_of(result.get("content"))
    return step


def _branch(file: Path) -> list[Message]:
    """The entries form a tree; the session goes on from the last one."""
    entries = {entry["id"]: entry for entry in _entries(file) if "parentId" in entry}
    branch, id = [], next(reversed(entries), None)
    while entry := entries.pop(id, None):
        branch.append(entry)
        id = entry["parentId"]
    return branch[::-1]


def _entries(file: Path) -> Iterator[Message]:
    with file.open("rb") as lines:
        for line in lines:
            # The CLI may be writing the last line, or have died while it did.
            with suppress(ValueError):
                yield json.loads(line)
