"""The events of one turn."""

from itertools import takewhile

from cliworker.adapter import CliFailure, Launch, Message, Outcome, Promise, Usage, classify
from cliworker_mimo._tools import step_of

# MiMo itself retries a rate limit, a server's error and a lost network without end.
_RATE_LIMIT_WAIT_MS = 180_000
_ATTEMPTS = 6
_OVERFLOW = "ContextOverflowError"
"""It recovers from this one, by compacting the session."""
_CUT = "MessageOutputLengthError"
"""It has given up continuing a reply that the model's output limit keeps cutting."""


class Turn:
    def __init__(self, launch: Launch, window: int | None) -> None:
        self._launch = launch
        self._window = window
        self._messages: dict[str, Message] = {}
        """The main agent's, in order. Subagents and compaction write to the same session."""
        self._parts: dict[str, Message] = {}
        self._said: dict[str, list[str]] = {}
        self._steps: dict[str, Message] = {}
        self._closed: set[str] = set()
        self._busy = False
        self._waited_ms = 0
        self.end: Promise[Outcome] = Promise()

    def receive(self, type: str, fields: Message) -> None:
        self._launch.report.alive()
        match type:
            case "message.updated" if is_main(fields["info"], "assistant"):
                self._messages[fields["info"]["id"]] = fields["info"]
            case "message.part.updated" if fields["part"]["messageID"] in self._messages:
                self._update(fields["part"])
            case "message.part.delta" if fields["partID"] in self._parts:
                self._say(self._parts[fields["partID"]], fields["delta"])
            case "session.status":
                self._busy |= fields["status"]["type"] == "busy"
            case "session.retry.attempt":
                self._retry(fields)
            case "session.error" if fields["error"]["name"] not in (_OVERFLOW, _CUT):
                raise _failure(fields["error"])
            case "session.idle" if self._busy:
                self.end.keep(self._outcome())

    def _update(self, part: Message) -> None:
        if part["type"] in ("text", "reasoning") and not part.get("synthetic"):
            self._parts[part["id"]] = part
            streamed = sum(map(len, self._said.setdefault(part["id"], [])))
            self._say(part, part["text"][streamed:])
        elif part["type"] == "tool":
            self._step(part)
        elif part["type"] == "step-finish":
            self._steps[part["id"]] = part
            self._count(part["tokens"])

    def _say(self, part: Message, piece: str) -> None:
        if piece:
            self._said[part["id"]].append(piece)
            if part["type"] == "text":
                self._launch.report.text(piece, part["id"])
            else:
                self._launch.report.thought(piece)

    def _step(self, part: Message) -> None:
        report, step = self._launch.report, step_of(part, self._launch.settings.access == "read")
        if step.id in self._closed:
            return
        report.step(**step.model_dump())
        if step.status != "running":
            self._closed.add(step.id)
        if step.status == "denied":
            report.denial(step.title, step.id)

    def _count(self, latest: Message) -> None:
        """MiMo gives 0 for what it does not know."""
        steps = [step["tokens"] for step in self._steps.values()]
        if not _input(latest):
            return
        usage = Usage(
            input_tokens=sum(map(_input, steps)),
            cached_tokens=sum(it["cache"]["read"] for it in steps),
            output_tokens=sum(map(_output, steps)),
            cost_usd=sum(step["cost"] for step in self._steps.values()) or None,
            context_used=_input(latest) + _output(latest),
            context_window=self._window,
        )
        self._launch.report.usage(usage)

    def _retry(self, retry: Message) -> None:
        limited = retry.get("kind") == "rate_limit"
        said = retry["reason"]
        self._waited_ms = (self._waited_ms if retry["attempt"] > 1 else 0) + retry["nextDelayMs"]
        if self._waited_ms > _RATE_LIMIT_WAIT_MS if limited else retry["attempt"] >= _ATTEMPTS:
            raise classify(said, 429 if limited else 500)
        self._launch.report.note(f"Retrying: {said}")

    def _outcome(self) -> Outcome:
        last = next(reversed(self._messages.values()), {})
        if (error := last.get("error")) and error["name"] != _CUT:
            raise _failure(error)
        finish = last.get("finish")
        if finish == "content-filter":
            raise CliFailure("refusal", "The provider's content filter stopped the answer.")
        if finish not in ("stop", "length"):
            raise CliFailure("cli-error", f"The turn ended with no answer ({finish}).")
        return Outcome(self._answer() or None, truncated=finish == "length")

    def _answer(self) -> str:
        """The last message, after the cut ones that it continues."""
        last, *earlier = reversed(self._messages.values())
        cut = takewhile(lambda message: message.get("finish") == "length", earlier)
        return "".join(map(self._text, reversed([last, *cut])))

    def _text(self, message: Message) -> str:
        parts = (it for it in self._parts.values() if it["messageID"] == message["id"])
        return "\n\n".join("".join(self._said[it["id"]]) for it in parts if it["type"] == "text")


def is_main(info: Message, *roles: str) -> bool:
    summary = info["role"] == "assistant" and info.get("summary")
    return info["role"] in roles and info.get("agentID") in (None, "main") and not summary


def _failure(error: Message) -> CliFailure:
    name, data = error["name"], error.get("data") or {}
    said = data.get("message") or name
    if name == "ProviderAuthError":
        return CliFailure("needs-login", said)
    if name == "ContentFilterError":
        return CliFailure("refusal", said)
    return classify(said, data.get("statusCode"))


def _input(tokens: Message) -> int:
    return int(tokens["input"] + tokens["cache"]["read"] + tokens["cache"]["write"])


def _output(tokens: Message) -> int:
    return int(tokens["output"] + tokens["reasoning"])
