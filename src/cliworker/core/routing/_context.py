"""What the network reads: the words on either side of a name. Training reads the same."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cliworker.core.routing._names import PLAIN_WORKER, Mention

_WORDS_EACH_SIDE = 48
_CHARACTERS_EACH_SIDE = 320
_WORD = re.compile(r"[a-z]+(?:'[a-z]+)?|\d+|\n|\S")

Token = tuple[str, str, str]
"""A word and two traits of it, which say something even of a word that was never seen."""

_SAME: Token = "<same>", "", ""
OTHER: Token = "<other>", "", ""


class Context(NamedTuple):
    """Both sides run towards the name and end with it, so `after` is backwards."""

    before: list[Token]
    after: list[Token]


def context(text: str, subject: Mention, mentions: Sequence[Mention]) -> Context:
    """No name is spelt out, so what is learnt of one CLI holds for any other."""
    start, end = subject.start - _CHARACTERS_EACH_SIDE, subject.end + _CHARACTERS_EACH_SIDE
    before = list(_tokens(text, max(0, start), subject.start, subject, mentions))
    after = list(_tokens(text, subject.end, end, subject, mentions))
    name = name_token(subject.kind)
    return Context([*before[-_WORDS_EACH_SIDE:], name], [*after[:_WORDS_EACH_SIDE][::-1], name])


def name_token(kind: str) -> Token:
    return "<name>", f"<{kind}>", ""


def _tokens(
    text: str, start: int, end: int, subject: Mention, mentions: Sequence[Mention]
) -> Iterator[Token]:
    for other in mentions:
        # A worker called `tests` must not change how "ask Codex for tests" reads.
        if start <= other.start and other.end <= end and other.kind != PLAIN_WORKER:
            yield from words_of(text[start : other.start])
            yield _SAME if other.target == subject.target else OTHER
            start = other.end
    yield from words_of(text[start:end])


def words_of(text: str) -> Iterator[Token]:
    previous = ""
    for word in _WORD.findall(text):
        if word.isdecimal():
            yield word, "<number>", ""
        elif word.isascii():
            yield word, f"{word[:3]}-", f"-{word[-2:]}"
        else:  # Chinese has no spaces, and most of its words are two characters.
            yield word, previous + word if previous else "", "<wide>"
        previous = "" if word.isascii() else word
