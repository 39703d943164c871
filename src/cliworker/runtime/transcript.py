"""What a CLI said and did in one run."""

from io import StringIO
from time import monotonic
from typing import Any

import anyio

from cliworker import limits
from cliworker.adapter.failure import CliFailure
from cliworker.model.event import Step
from cliworker.runtime.clock import Clock
from cliworker.runtime.journal import Journal
from cliworker.runtime.secrets import Redactor

_TITLE_CHARS = 8 * 1024
_NAME_CHARS = 1024


class Transcript:
    """Raises `CliFailure` when the output passes a limit."""

    def __init__(self, journal: Journal, clock: Clock, redact: Redactor) -> None:
        self._journal = journal
        self._clock = clock
        self._redact = redact
        self._reply = StringIO()  # A list would take thirty times the memory for tiny pieces.
        self._message: str | None = None
        self._last_message_start = 0
        self._after_step = False
        self._reply_chars = self._other_chars = self._noise_chars = 0
        self.steps: dict[str, Step] = {}
        self.latest_step: Step | None = None
        self.has_text = anyio.Event()

    @property
    def text(self) -> str:
        return self._reply.getvalue()

    @property
    def last_message(self) -> str:
        return self.text[self._last_message_start :]

    def name(self, text: str) -> str:
        """An id or a name of the CLI's choosing, made fit to store."""
        return _shortened(self._redact(text), _NAME_CHARS)

    def add_text(self, piece: str, message: str | None = None) -> None:
        if not piece:
            return
        if self._after_step or message != self._message or not self._reply_chars:
            self._begin_message(message)
        self._clock.last_sign = monotonic()
        if self._reply_chars + len(piece) > limits.REPLY_CHARS:
            raise _past_limit(f"a reply of {limits.REPLY_CHARS:,} characters")
        self._reply_chars += self._reply.write(piece)
        self._journal.stream("text", piece)

    def add_thought(self, piece: str) -> None:
        self._clock.last_sign = monotonic()
        self.count(len(piece))
        self._journal.stream("thought", piece)

    def add_note(self, text: str) -> None:
        self.count(len(text))
        self._journal.add("note", _shortened(self._redact(text), _TITLE_CHARS))

    def add_noise(self, text: str) -> None:
        """A chatty CLI is no failure, so past the limit its noise is only dropped."""
        room = limits.NOISE_CHARS - self._noise_chars
        if text and room > 0:
            self._noise_chars += len(text)
            cut = "\n[further noise is not kept]\n" if len(text) >= room else ""
            self._journal.stream("noise", text[:room] + cut)

    def update_step(self, id: str, **changes: Any) -> Step:
        self._clock.last_sign = monotonic()
        before = self.steps.get(id)
        if before is None and len(self.steps) >= limits.RUN_STEPS:
            raise _past_limit(f"{limits.RUN_STEPS:,} tool steps in one run")
        if before is not None and before.status == "denied":
            changes.pop("status", None)  # Some CLIs go on to call a refused step done.
        step = Step(**{**dict(before or ()), "id": self.name(id), **self._cleaned(changes)})
        if step != before:
            # An adapter may hold on to a finished step's whole output, so all of that counts.
            output = step.output if step.status == "running" else changes.get("output")
            self.count(sum(map(len, (id, step.title, output or "", *step.paths))))
            self._journal.add("step", step=step)
        self._after_step |= before is None
        self.steps[id] = self.latest_step = step
        if step.kind == "command" and step.status == "running":
            self._clock.commands.add(id)
        else:
            self._clock.commands.discard(id)
        return step

    def close_steps(self) -> None:
        for step in self.steps.values():
            if step.status == "running":
                self._journal.add("step", step=step.model_copy(update={"status": "unknown"}))

    def count(self, chars: int) -> None:
        """Call it before journaling anything but the reply and noise."""
        self._other_chars += chars
        if self._other_chars > limits.RUN_OUTPUT_CHARS:
            raise _past_limit(f"{limits.RUN_OUTPUT_CHARS:,} characters of output in one run")
        if self._journal.entries >= limits.RUN_EVENTS:
            raise _past_limit(f"{limits.RUN_EVENTS:,} events in one run")

    def _cleaned(self, changes: dict[str, Any]) -> dict[str, Any]:
        given = {key: value for key, value in changes.items() if value is not None}
        for key, chars in (("title", _TITLE_CHARS), ("output", limits.STEP_OUTPUT_CHARS)):
            if key in given:
                given[key] = _shortened(self._redact(given[key]), chars)
        if "paths" in given:
            given["paths"] = [self._redact(path) for path in given["paths"]]
        return given

    def _begin_message(self, message: str | None) -> None:
        if self._reply_chars:
            self._reply_chars += self._reply.write("\n\n")
            self._journal.stream("text", "\n\n")
        self._last_message_start = self._reply_chars
        self._message, self._after_step = message, False
        self.has_text.set()


def _past_limit(limit: str) -> CliFailure:
    return CliFailure("protocol", f"The CLI passed the limit of {limit}.")


def _shortened(text: str, chars: int) -> str:
    if len(text) <= chars:
        return text
    half = chars // 2
    return f"{text[:half]}\n[{len(text) - 2 * half:,} characters left out]\n{text[-half:]}"
