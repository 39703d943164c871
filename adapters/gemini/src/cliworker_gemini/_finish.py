"""How the model's last reply ended. Gemini CLI knows, but does not pass it on over ACP."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from cliworker.adapter import Message, files
from cliworker_gemini import _account

_FILTERS = ("SAFETY", "RECITATION", "BLOCKLIST", "PROHIBITED_CONTENT", "SPII")
_REASONS = {"STOP": "stop", "MAX_TOKENS": "length", **dict.fromkeys(_FILTERS, "content_filter")}
_NEARLY_THE_LIMIT = 65_000
"""Its models write at most 65,536 tokens in one reply, thoughts included."""


class Recording:
    """Exact, but not for a Google login: while it records, it skips the account's policies."""

    def __init__(self, folder: Path) -> None:
        self._file = folder / "responses.jsonl"

    def arguments(self) -> list[str]:
        return [f"--record-responses={self._file}"]

    def take_finish_reason(self) -> str | None:
        """It opens the file anew for each reply, so what was read need not be kept."""
        finish = None
        with suppress(OSError):
            with self._file.open("rb") as lines:
                for record in map(files.parse, lines):
                    match record:
                        case {"method": "generateContentStream", "response": list(chunks)}:
                            finish = _finish_of(chunks)
            self._file.unlink()
        return finish


def estimate(environment: Mapping[str, str], session: str, usage: Message) -> str | None:
    """By size. `usage` covers the whole turn, so the session's record must tell the last part."""
    if (usage.get("outputTokens") or 0) + (usage.get("thoughtTokens") or 0) < _NEARLY_THE_LIMIT:
        return None
    written = 0
    for file in sorted(_account.home(environment).glob(f"tmp/*/chats/*-{session[:8]}.jsonl")):
        for record in map(files.parse, file.read_bytes().splitlines()):
            match record:
                case {"type": "gemini", "tokens": {"output": int(said), "thoughts": int(thought)}}:
                    written = said + thought
    return "length" if written >= _NEARLY_THE_LIMIT else None


def _finish_of(chunks: Sequence[Message]) -> str | None:
    candidates = (candidate for chunk in chunks for candidate in chunk.get("candidates") or ())
    reasons = [it["finishReason"] for it in candidates if it.get("finishReason")]
    return _REASONS.get(reasons[-1]) if reasons else None
