"""Choosing a step from the conversation alone, so that retries and side requests change nothing."""

from collections.abc import Mapping, Sequence
from itertools import groupby

from cliworker.testing.model._request import Message
from cliworker.testing.model._steps import Step


def choose(rules: Mapping[str, Sequence[Step]], messages: Sequence[Message], default: Step) -> Step:
    for index in reversed(range(len(messages))):
        trigger = _trigger_in(messages[index], rules)
        if trigger is not None:
            steps, done = rules[trigger], _tool_rounds(messages[index + 1 :])
            return steps[done] if done < len(steps) else default
    return default


def _trigger_in(message: Message, rules: Mapping[str, object]) -> str | None:
    """The trigger that ends last in a human message; of those, the longest."""
    if message.role != "user":
        return None
    text = message.text
    found = [trigger for trigger in rules if trigger in text]
    return max(found, key=lambda it: (text.rfind(it) + len(it), len(it)), default=None)


def _tool_rounds(messages: Sequence[Message]) -> int:
    """The results of parallel calls follow one another, and count once."""
    roles = (message.role for message in messages if message.role in ("assistant", "tool"))
    return sum(role == "tool" for role, _ in groupby(roles))
