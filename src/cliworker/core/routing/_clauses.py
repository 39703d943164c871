"""Group names into lists, and cut out the words around each list."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from cliworker.core.routing import _chinese, _english
from cliworker.core.routing._grammar import NAME, compiled
from cliworker.core.routing._names import Mention

# No pattern of the grammar sees further than this from a name, which bounds the work for each.
_REACH = 200
_PRONOUNS = 3
_SENTENCE_END = r"[.!?]+(?: |$)|[!?。\n…]"
_CLAUSE_END = rf"{_english.NEW_CLAUSE}|[,;:(]|[—–]| --? |\.\.\.|[-=]>|→| \d\) "
_BULLET = r"^(?:(?u:[^\w@§])|\[[ x]\]|\d+[.)、]|[a-z]\))+"
_JOINT = rf" ?(?:[,、]? ?(?:{_english.AND}|{_chinese.AND}|[&+/])|[,、]|(?= @)) ?@?"
_APPOSITION = rf"(?:{_english.APPOSITION}|{_chinese.APPOSITION})*"


class Clause(NamedTuple):
    """A list of names, usually of one, in its place."""

    mentions: Sequence[Mention]
    earlier: str
    """The clauses before this one in its sentence, after the line that introduces it, if any."""
    before: str
    after: str
    """The rest of the sentence, with its closing mark."""
    following: str
    """What follows up to the next name, where a pronoun may point back."""


def clauses(text: str, mentions: Sequence[Mention]) -> Iterator[Clause]:
    starts = [mention.start for mention in mentions if not mention.is_plain_word] + [len(text)]
    for names in _lists(text, mentions):
        start, end = names[0].start, names[-1].end
        limit = end if names[-1].is_plain_word else starts[bisect_left(starts, end)]
        yield _cut(text, names, start, end, limit)


def pronoun_clauses(clause: Clause, pronoun: str) -> Iterator[tuple[str, Clause]]:
    """The first pronouns in a name's sentence and the next, each with the words that lead to it."""
    text = clause.before + NAME + clause.following
    for found in islice(compiled(pronoun).finditer(text, len(clause.before)), _PRONOUNS):
        lead = text[: found.start()]
        if len(compiled(_SENTENCE_END).findall(lead + found[0])) <= 1:
            yield lead, _cut(text, clause.mentions, *found.span(), limit=0)


def _cut(text: str, names: Sequence[Mention], start: int, end: int, limit: int) -> Clause:
    earlier, before = _leading(text[max(0, start - _REACH) : start])
    rest = text[end : end + _REACH]
    # A name that is a sentence by itself calls out: "X! Fix the build."
    after = _trailing(rest if earlier or before else compiled("^[.!]+ ").sub(", ", rest))
    return Clause(names, earlier, before, after, rest[: max(0, limit - end)])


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
    """The line ending in a colon that introduces the current line, or the list that it is in."""
    heading, colon, body = text.rpartition(":\n")
    passed = body.lstrip("\n").split("\n")[:-1]
    is_current = colon and "§" not in body and all(map(compiled(_BULLET).match, passed))
    return heading.rpartition("\n")[2] + ":" if is_current else ""


def _trailing(text: str) -> str:
    apposition = compiled(_APPOSITION).match(text)
    text = text[apposition.end() :] if apposition else text
    end = compiled(_SENTENCE_END).search(text)
    return (text[: end.end()] if end else text).rstrip()
