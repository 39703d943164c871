"""The decision, step by step: mask what is not the person's words, find names, judge each."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from cliworker.core.routing._context import context
from cliworker.core.routing._names import Mention, find_mentions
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
    words, mentions = read(text, clis, workers)
    if not mentions:
        return Route()  # Most messages end here, before NumPy and the weights are loaded.
    from cliworker.core.routing._network import THRESHOLD, likelihoods

    scores = likelihoods([context(words, mention, mentions) for mention in mentions])
    judged = zip(mentions, scores, strict=True)
    asked = dict.fromkeys(mention.target for mention, score in judged if score > THRESHOLD)
    return Route(
        clis=[target.name for target in asked if not target.is_worker],
        workers=[target.name for target in asked if target.is_worker],
    )


def read(
    text: str, clis: Mapping[str, Sequence[str]], workers: Collection[str]
) -> tuple[str, list[Mention]]:
    """The person's own words, and the names in them."""
    text = fold(text)
    if not any(find_mentions(text, clis, workers)):
        return "", []
    words = own_words(text)
    mentions = list(find_mentions(words, clis, workers))
    head, rest = mentions[:_MENTIONS_AT_EACH_END], mentions[_MENTIONS_AT_EACH_END:]
    return words, head + rest[-_MENTIONS_AT_EACH_END:]
