"""The decision, step by step: mask, find names, cut out their clauses, judge each."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from cliworker.core.routing._clauses import Clause, clauses
from cliworker.core.routing._judge import is_request, is_withdrawal
from cliworker.core.routing._names import Mention, Target, find_mentions
from cliworker.core.routing._text import fold, own_words

# A message with more names than twice this is mostly a paste, and a request stands at one end.
_MENTIONS_AT_EACH_END = 250


@dataclass(frozen=True)
class Route:
    """Whom a message asks for, in order of mention."""

    clis: list[str] = field(default_factory=list)
    workers: list[str] = field(default_factory=list)


def route(text: str, clis: Mapping[str, Sequence[str]], workers: Collection[str] = ()) -> Route:
    """Read one human message.

    `clis` maps each configured CLI to its aliases; the known CLIs count without being listed.
    `workers` names the existing workers and lanes.
    """
    text = fold(text)
    if not any(find_mentions(text, clis, workers)):
        return Route()  # Most messages end here, before any pattern of the grammar is compiled.
    words = own_words(text)
    mentions = _outermost(list(find_mentions(words, clis, workers)))
    asked = _asked_for(clauses(words, mentions))
    return Route(
        clis=[target.name for target in asked if not target.is_worker],
        workers=[target.name for target in asked if target.is_worker],
    )


def _outermost(mentions: list[Mention]) -> list[Mention]:
    head, rest = mentions[:_MENTIONS_AT_EACH_END], mentions[_MENTIONS_AT_EACH_END:]
    return head + rest[-_MENTIONS_AT_EACH_END:]


def _asked_for(found: Iterator[Clause]) -> list[Target]:
    asked: dict[Target, None] = {}
    for clause in found:
        targets = [mention.target for mention in clause.mentions]
        if is_request(clause, follows_request=bool(asked)):
            asked.update(dict.fromkeys(targets))
        elif asked and is_withdrawal(clause):
            asked = {target: None for target in asked if target not in targets}
    return list(asked)
