"""Printing events as a conversation."""

import sys
from typing import Any

from cliworker.commands.output import columns, quote, say, styled
from cliworker.commands.result import show_verdict
from cliworker.text import one_line

_STEP_MARKS = {"running": "·", "done": "✓", "failed": "✗", "denied": "⊘", "unknown": "?"}
_STREAMED = {"text": None, "thought": "dim", "noise": "dim"}
_LABELS = {"question": "? ", "answer": "→ ", "denial": "⊘ denied: ", "note": "! "}


class Transcript:
    """`raw` adds reasoning, tool output, and what the CLI printed outside its protocol."""

    def __init__(self, *, raw: bool = False, hidden: tuple[str, ...] = ()) -> None:
        self._raw = raw
        self._hidden = hidden if raw else (*hidden, "thought", "noise")
        self._streaming: str | None = None
        self._announced: set[tuple[int, str]] = set()
        self.mid_line = False

    def show(self, event: dict[str, Any]) -> None:
        kind = event["kind"]
        if kind in self._hidden:
            return
        if kind in _STREAMED:
            self._stream(kind, event["text"])
        elif kind == "step":
            self._step(event["run"], event["step"])
        elif kind == "end":
            self.end_line()
            show_verdict(event["result"])
        elif kind == "prompt":
            self._block("> ", event["text"], "bold")
        elif kind == "packet":
            self._block("│ ", f"Also told:\n{event['text']}", "dim")
        else:
            self._block("  ", _LABELS[kind] + event["text"], "yellow", exact=kind != "note")

    def end_line(self) -> None:
        if self.mid_line:
            print(flush=True)
        self.mid_line, self._streaming = False, None

    def _stream(self, kind: str, text: str) -> None:
        if kind != self._streaming:
            self.end_line()
            text = text.lstrip("\n")
        if text:
            sys.stdout.write(styled(text, _STREAMED[kind]))
            self._streaming, self.mid_line = kind, not text.endswith("\n")

    def _step(self, run: int, step: dict[str, Any]) -> None:
        """A step shows once, when it ends; a command, which may take long, also when it begins."""
        key = (run, step["id"])
        if step["status"] == "running":
            if step["kind"] != "command" or not step["title"] or key in self._announced:
                return
            self._announced.add(key)
        title = step["title"] or step["kind"]
        title = title if self._raw else one_line(title, columns() - 5)
        self._block("  ", f"{_STEP_MARKS[step['status']]} {title}", "dim")
        if self._raw and step["output"] and step["status"] != "running":
            self._block("    ", step["output"], None)

    def _block(self, margin: str, text: str, style: str | None, *, exact: bool = True) -> None:
        self.end_line()
        (quote if exact else say)("\n".join(margin + line for line in text.splitlines()), style)
