"""Keeping the keys in a worker's environment out of everything that we store."""

import os
import re
from collections.abc import Mapping

MASK = "[redacted]"

_SECRET_NAME = re.compile(r"(KEY|TOKEN|SECRET|PASSWORD|PASSWD|CREDENTIALS?)(_\d+)?$", re.IGNORECASE)
_URL_PASSWORD = re.compile(r"://[^/:@\s]*:([^/@\s]+)@")
_SHORTEST = 8


class Redactor:
    def __init__(self, environment: Mapping[str, str]) -> None:
        values = {value for name, value in environment.items() if _SECRET_NAME.search(name)}
        for value in environment.values():
            values.update(_URL_PASSWORD.findall(value))
        self._secrets = sorted(filter(_is_distinctive, values), key=len, reverse=True)
        self._tail = ""

    def __call__(self, text: str) -> str:
        # JSON can carry half a surrogate pair, which no file or socket can.
        if not text.isascii():
            text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        for secret in self._secrets:
            text = text.replace(secret, MASK)
        return text

    def streamed(self, piece: str) -> str:
        """For streamed text, where a secret may straddle two pieces. Nothing is held back."""
        if not self._secrets:
            return self(piece)
        before, text = len(self._tail), self._tail + piece
        self._tail = text[-len(self._secrets[0]) :]
        shown, position = [], before
        for start, end in sorted(self._spans(text)):
            if end > position:
                shown += [text[position : max(start, position)], MASK]
                position = end
        return self("".join([*shown, text[position:]]))

    def _spans(self, text: str) -> list[tuple[int, int]]:
        """Where a secret stands, or has clearly begun when the text ends."""
        spans = []
        for secret in self._secrets:
            start = text.find(secret[:_SHORTEST])
            while start >= 0:
                found = text[start : start + len(secret)]
                if secret.startswith(found):
                    spans.append((start, start + len(found)))
                start = text.find(secret[:_SHORTEST], start + 1)
        return spans


def _is_distinctive(value: str) -> bool:
    """Masking a plain word, such as the password "postgres", would only garble replies."""
    is_word = value.isalpha() and len(value) < 16
    is_file = os.path.isabs(value) and os.path.exists(value)  # Such as SSH_KEY names.
    return len(value) >= _SHORTEST and not is_word and not is_file
