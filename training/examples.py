"""From messages to examples, one for each name, and the variations that each epoch sees."""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from training.corpus import CLIS, WORKERS, Message

from cliworker.core.known_clis import KNOWN
from cliworker.core.routing._context import OTHER, Context, Token, context, name_token, words_of
from cliworker.core.routing._names import CLI, WORKER
from cliworker.core.routing._route import read

# People call workers by words that every message uses. No message asks for one of these.
_BYSTANDERS = """
    auth backend bug build cache ci cleanup config database db debug deploy design fix frontend lint
    login main migration parser perf refactor release research review schema search security server
    test ui 后端 测试 文档 审查 重构 登录 接口 翻译 数据库 脚本
""".split()  # noqa: SIM905
_BYSTANDER_SHARE = 0.2
_EVERYDAY = [each for cli in KNOWN.values() for each in cli.everyday if each != "api"]
_PROPER_NAMES = [name_token(kind) for kind in (CLI, WORKER, *_EVERYDAY)]
_RENAMED_SHARE = 0.3
_ACCOMPANIED_SHARE = 0.2


class Example(NamedTuple):
    context: Context
    is_asked: bool


def examples(message: Message) -> Iterator[Example]:
    bystanders = _BYSTANDERS if random.random() < _BYSTANDER_SHARE else []
    words, mentions = read(message.text, CLIS, [*WORKERS, *bystanders])
    for mention in mentions:
        asked = message.asks.workers if mention.target.is_worker else message.asks.clis
        yield Example(context(words, mention, mentions), mention.target.name in asked)


def varied(example: Example, others: Sequence[Example]) -> Example:
    seen = example.context
    if random.random() < _RENAMED_SHARE and _holds_for_any_name(example):
        name = random.choice(_PROPER_NAMES)
        seen = Context([*seen.before[:-1], name], [*seen.after[:-1], name])
    if random.random() < _ACCOMPANIED_SHARE:
        seen = _accompanied(seen, random.choice(others).context)
    return Example(seen, example.is_asked)


def _holds_for_any_name(example: Example) -> bool:
    """What asks for Codex would ask for Pi, but "use pi for the area" says nothing of Codex."""
    name = example.context.before[-1]
    return name in _PROPER_NAMES if example.is_asked else name == name_token(CLI)


def _accompanied(seen: Context, other: Context) -> Context:
    """With an unrelated sentence on one side, as in a longer message."""
    sentence: list[Token] = [*other.before[:-1], OTHER, *reversed(other.after[:-1])]
    stop = list(words_of(random.choice(".。\n")))
    if random.random() < 0.5:
        return Context([*sentence, *stop, *seen.before], seen.after)
    return Context(seen.before, [*reversed(sentence), *stop, *seen.after])
