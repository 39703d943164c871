import re
from pathlib import Path

import numpy as np
import pytest
from training.corpus import CLIS, PLAIN, TRAINING, WORKERS, digest, messages

from cliworker.core.known_clis import KNOWN
from cliworker.core.routing import Route, route
from cliworker.core.routing._network import WEIGHTS

UNSEEN = sorted(Path(__file__).parent.glob("*.txt"))
MANUAL = (Path(__file__).parents[3] / "doc" / "routing.md").read_text(encoding="utf-8")

ASKING = ["use {} to {}", "Ask {} to {}.", "can you have {} {}?", "@{} {}", "{}: {}"]
REFUSING = ["don't use {} to {}", "Yesterday I asked {} to {}.", "How do I get {} to {}?"]
TASKS = ["fix the login bug", "summarise the changelog", "research three message queues"]
ASKING_ZH = ["用{}{}", "让 {} {}", "請{}幫我{}", "麻烦调用{}{}"]
REFUSING_ZH = ["不要用{}{}", "昨天我让 {} {}了", "怎么用 {} {}？"]
TASKS_ZH = ["检查登录逻辑", "写单元测试", "调研这三个方案"]


def decide(text):
    return route(text, CLIS, WORKERS)


def scores(file):
    """Whether each request is right, and whether each other message routes falsely."""
    judged = [(decide(text), asks) for text, asks in messages([file])]
    right = [found == asks for found, asks in judged if asks != Route()]
    return right, [found != asks for found, asks in judged if asks == Route()]


def crossed(name, *languages):
    return [
        frame.format(name, task)
        for frames, tasks in languages
        for frame in frames
        for task in tasks
    ]


@pytest.mark.parametrize("file", [*UNSEEN, PLAIN], ids=lambda file: file.stem)
def test_messages_meet_the_goal_and_score_what_the_manual_says(file):
    """Only the totals are shown: whoever reads the held-out failures has spent the set."""
    right, false = scores(file)
    assert np.mean(right) >= 0.95
    assert np.mean(false) <= 0.02
    assert f"| {sum(right):,} of {len(right):,} (" in MANUAL
    assert f"| {sum(false):,} of {len(false):,} (" in MANUAL


def test_no_held_out_message_is_trained_on():
    def letters(text):
        return re.sub(r"\W", "", text.lower())

    trained = {letters(text) for text, _ in messages(TRAINING)}
    assert sum(letters(text) in trained for text, _ in messages(UNSEEN)) == 0


def test_the_weights_were_trained_on_todays_messages():
    with np.load(WEIGHTS) as stored:
        assert stored["messages"] == digest(), "Run `tox -e train`."


@pytest.mark.parametrize("name", [*sorted(KNOWN.keys() - {"api"}), "aider"])
def test_the_commonest_phrasings_hold_for_every_name(name):
    requests = crossed(name, (ASKING, TASKS), (ASKING_ZH, TASKS_ZH))
    others = crossed(name, (REFUSING, TASKS), (REFUSING_ZH, TASKS_ZH))
    assert [text for text in requests if decide(text) != Route([name])] == []
    assert [text for text in others if decide(text) != Route()] == []


def test_the_manuals_examples_route_as_it_says():
    rows = re.findall(r"(?m)^\| [^|]+ \| (`.*`) \| (`.*`) \|$", MANUAL)
    routing, others = (re.findall("`(.+?)`", " ".join(cells)) for cells in zip(*rows, strict=True))
    assert [text for text in routing if decide(text) == Route()] == []
    assert [text for text in others if decide(text) != Route()] == []
