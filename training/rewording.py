"""The commonest frames around the messages' tasks, so that the frame decides and not the task."""

import random
import re
from collections.abc import Iterator
from typing import NamedTuple

from training.corpus import Message

from cliworker.core.routing import Route


class _Language(NamedTuple):
    request: str
    """Finds the name and the task in a simple request."""
    asking: list[str]
    not_asking: list[str]


_ENGLISH = _Language(
    r"(?i)(?:please )?(?:ask|use|get|have|let) (\w+) (?:to )?"
    r"((?:add|build|check|clean|convert|create|draft|explain|find|fix|generate|implement|look|make"
    r"|move|remove|rename|replace|review|rewrite|run|split|summari[sz]e|translate|update|write) "
    r"[^.?!\n]+)\.?",
    [
        *("{0}: {1}", "{0}: {1}", "{0}, {1}", "@{0} {1}", "hey {0}, {1}", "have {0} {1}"),
        *("use {0} to {1}", "can you ask {0} to {1}?", "{1}. Use {0}.", "{1}\n\nask {0}"),
        *("Plan:\n- ask {0} to {1}\n- commit", "Next:\n1. {1}\n2. ask {0}\n3. push"),
    ],
    [
        *("don't use {0} to {1}", "no need to ask {0} to {1}", "how do I get {0} to {1}?"),
        *("I asked {0} to {1} yesterday", "why did {0} {1}?", "{0} failed to {1}"),
        *("{1}, without {0}", "{0} is down, so {1} yourself", "did you ask {0} to {1}?"),
    ],
)
_CHINESE = _Language(
    r"[请請]?[让讓用叫] ?([A-Za-z]+) ?([^\x00-\x7f，。？！；的][^，。？！；\n]+)。?",
    ["{0}：{1}", "@{0} {1}", "用{0}{1}", "让{0}{1}", "请 {0} {1}", "调用{0}{1}", "能让{0}{1}吗？"],
    ["不要用{0}{1}", "别让{0}{1}", "无需让{0}{1}", "怎么让{0}{1}？", "上次是谁让{0}{1}的"],
)


def reworded(message: Message) -> Iterator[Message]:
    for language in _ENGLISH, _CHINESE:
        found = re.fullmatch(language.request, message.text)
        if found and message.asks == Route([found[1].lower()]):
            for frame in random.sample(language.asking, 2):
                yield Message(frame.format(*found.groups()), message.asks)
            for frame in random.sample(language.not_asking, 2):
                yield Message(frame.format(*found.groups()), Route())
