"""Group names into lists, and cut out the words around each list."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from cliworker.core.routing import _chinese, _english
from cliworker.core.routing._grammar import compiled
from cliworker.core.routing._names import Mention

# No pattern of the grammar sees further than this from a name, which bounds the work for each.
_REACH = 200
_SENTENCE_END = r"[.!?]+(?: |$)|[!?。\n…]"
_CLAUSE_END = r"[,;:(]|[—–]| --? |\.\.\.|[-=]>|→"
_BULLET = r"^(?:[^\w@§\u2e80-\u9fff]|\[[ x]\]|\d+[.)、])+"
_JOINT = rf" ?(?:[,、]? ?(?:{_english.AND}|{_chinese.AND}|[&+/])|[,、]|(?= @)) ?@?"
_APPOSITION = rf"(?:{_english.APPOSITION}|{_chinese.APPOSITION})*"


@dataclass(frozen=True)
class Clause:
    """A list of names, usually of one, in its place."""

    mentions: Sequence[Mention]
    earlier: str
    """The clauses before this one in its sentence, after the line that introduces it, if any."""
    before: str
    after: str
    """The rest of the sentence, with its closing mark."""


def clauses(text: str, mentions: Sequence[Mention]) -> Iterator[Clause]:
    for names in _lists(text, mentions):
        start, end = names[0].start, names[-1].end
        earlier, before = _leading(text[max(0, start - _REACH) : start])
        yield Clause(names, earlier, before, _trailing(text[end : end + _REACH]))


def _lists(text: str, mentions: Sequence[Mention]) -> Iterator[list[Mention]]:
    run: list[Mention] = []
    for mention in mentions:
        if run and not _joined(text, run[-1], mention):
            yield from _split_at_new_clause(text, run)
            run = []
        run.append(mention)
    if run:
        yield from _split_at_new_clause(text, run)


def _joined(text: str, left: Mention, right: Mention) -> bool:
    if right.start - left.end > _REACH or (left.target.is_worker != right.target.is_worker):
        return False
    return bool(compiled(_APPOSITION + _JOINT).fullmatch(text, left.end, right.start))


def _split_at_new_clause(text: str, run: list[Mention]) -> list[list[Mention]]:
    """Two names with only a comma between are two clauses: "don't use X, Y can do it"."""
    if len(run) == 2 and text[run[0].end : run[1].start].strip() == ",":
        return [run[:1], run[1:]]
    return [run]


def _leading(text: str) -> tuple[str, str]:
    sentence = compiled(_SENTENCE_END).split(text + "x")[-1][:-1]
    heading = _heading(text.removesuffix(sentence))
    sentence = compiled(_BULLET).sub("", sentence)
    clause = compiled(_CLAUSE_END).split(sentence)[-1]
    return heading + sentence.removesuffix(clause), clause.lstrip()


def _heading(text: str) -> str:
    """The line ending in a colon that introduces the current paragraph."""
    heading, colon, body = text.rpartition(":\n")
    is_current = colon and "\n\n" not in body.lstrip("\n") and "§" not in body
    return heading.rpartition("\n")[2] + ":" if is_current else ""


def _trailing(text: str) -> str:
    apposition = compiled(_APPOSITION).match(text)
    text = text[apposition.end() :] if apposition else text
    end = compiled(_SENTENCE_END).search(text)
    return (text[: end.end()] if end else text).rstrip()
