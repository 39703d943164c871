"""One answer, as it streams in."""

from cliworker.adapter import CliFailure, Launch, Message, Outcome, Usage, classify
from cliworker_api._endpoint import error_text

# Some servers give a name of their own to these ends.
_WHOLE = ("stop", "end", "eos", "eos_token", "end_turn", "stop_sequence")
_CUT_SHORT = ("length", "model_length")


class Answer:
    def __init__(self, launch: Launch) -> None:
        self._launch = launch
        self._pieces: list[str] = []
        self._refusal: list[str] = []
        self._finish: str | None = None

    @property
    def text(self) -> str:
        return "".join(self._pieces)

    def receive(self, chunk: Message) -> None:
        """Take a chunk of a stream, or the whole answer of an endpoint that does not stream."""
        self._launch.report.alive()
        if error := chunk.get("error"):
            code = error.get("code") if isinstance(error, dict) else None
            raise classify(error_text(chunk), code if isinstance(code, int) else None)
        for choice in (chunk.get("choices") or [])[:1]:
            self._hear(choice.get("delta") or choice.get("message") or {})
            self._finish = choice.get("finish_reason") or self._finish
        if usage := chunk.get("usage"):
            self._launch.report.usage(_usage(usage))

    def outcome(self) -> Outcome:
        if self._refusal or self._finish == "content_filter":
            said = "".join(self._refusal) or "The endpoint's content filter stopped the answer."
            raise CliFailure("refusal", said)
        if self._finish is None:
            raise CliFailure("cli-error", "The stream ended before the answer.", retryable=True)
        if self._finish not in (*_WHOLE, *_CUT_SHORT):
            raise CliFailure("cli-error", f"The answer ended with {self._finish!r}.")
        return Outcome(truncated=self._finish in _CUT_SHORT)

    def _hear(self, delta: Message) -> None:
        report = self._launch.report
        if isinstance(thought := delta.get("reasoning_content") or delta.get("reasoning"), str):
            report.thought(thought)
        if refusal := delta.get("refusal"):
            self._refusal.append(refusal)
        if text := _text(delta.get("content")):
            self._pieces.append(text)
            report.text(text)


def _text(content: str | list[Message] | None) -> str:
    if isinstance(content, str):
        return content
    return "".join(part["text"] for part in content or () if part["type"] == "text")


def _usage(usage: Message) -> Usage:
    sent, received = usage.get("prompt_tokens"), usage.get("completion_tokens")
    return Usage(
        input_tokens=sent,
        cached_tokens=(usage.get("prompt_tokens_details") or {}).get("cached_tokens"),
        output_tokens=received,
        context_used=sent + received if sent and received is not None else None,
    )
