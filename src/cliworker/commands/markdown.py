"""A conversation as Markdown. All that a worker or a sender wrote is fenced, so none is markup."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

from cliworker.commands.result import verdict_lines
from cliworker.text import fenced, printable

_HEADINGS = {
    "prompt": "Prompt",
    "packet": "Also told",
    "text": "Reply",
    "thought": "Reasoning",
    "step": "Steps",
    "question": "Question",
    "answer": "Answer",
    "denial": "Denied",
    "note": "Note",
    "noise": "The CLI's own messages",
    "end": "Result",
}
_STREAMED = ("text", "thought", "noise")

Event = dict[str, Any]


def paragraphs(worker: str, events: Iterable[Event], *, raw: bool) -> Iterator[str]:
    yield f"# `{worker}`"
    shown = (event for event in events if raw or event["kind"] not in ("thought", "noise"))
    for run, of_run in groupby(shown, lambda event: event["run"]):
        yield f"## Run {run}" if run else "## Earlier history"
        for kind, alike in groupby(of_run, lambda event: event["kind"]):
            # Stripped first: taking a control code out can join two runs of backticks.
            if text := printable(_text(kind, list(alike), raw)).strip("\n"):
                yield f"**{_HEADINGS[kind]}**\n\n{fenced(text)}"


def _text(kind: str, events: list[Event], raw: bool) -> str:
    if kind == "end":
        return "\n".join(verdict_lines(events[-1]["result"]))
    if kind == "step":
        latest = {event["step"]["id"]: event["step"] for event in events}
        return "\n".join(_step(step, raw) for step in latest.values())
    return ("" if kind in _STREAMED else "\n\n").join(event["text"] for event in events)


def _step(step: dict[str, Any], raw: bool) -> str:
    line = f"[{step['status']}] {step['title'] or step['kind']}"
    return f"{line}\n{step['output']}" if raw and step["output"] else line
