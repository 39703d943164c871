import json
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cliworker.runtime.secrets import MASK, Redactor
from cliworker.testing import agent
from cliworker.testing.agent import report, script

KEY = "sk-dummy-0123456789abcdef"


@given(st.lists(st.integers(0, 80), max_size=12))
def test_a_streamed_key_is_masked_wherever_it_is_cut(cuts):
    text, redact = f"first {KEY} then {KEY}, and the end", Redactor({"A_KEY": KEY})
    edges = [0, *sorted(cuts), len(text)]
    shown = "".join(redact.streamed(text[a:b]) for a, b in pairwise(edges))
    assert not any(KEY[start : start + 8] in shown for start in range(len(KEY) - 7))
    assert shown.startswith("first ")
    assert " then " in shown
    assert shown.endswith(", and the end")


def test_words_and_paths_are_not_taken_for_keys():
    redact = Redactor(
        {"DB_PASSWORD": "postgres", "SSH_KEY": __file__, "URL": "https://me:p4ssw0rd!@host"}
    )
    assert redact(f"postgres {__file__} p4ssw0rd!") == f"postgres {__file__} {MASK}"
    assert Redactor({"A_KEY": "/base64/0123456789"})("/base64/0123456789") == MASK


def test_halves_of_a_surrogate_pair_are_joined_or_replaced():
    assert Redactor({})("\ud83d" + "\ude00 \ud83d") == "😀 \ufffd"


@pytest.mark.anyio
async def test_no_key_reaches_the_store(desk):
    desk.box.env["SOME_API_KEY"] = KEY
    actions = [agent.shell("env"), report("env"), agent.ask_permission(command=f"curl {KEY}")]
    result = await desk.run(script(*actions, agent.exit_with(1, KEY)), check="env")
    checked = await desk.run("hello", check="env | grep API")
    assert MASK in result["reply"]
    assert MASK in checked["check"]["output"]
    assert KEY not in json.dumps([result, checked])
    for file in desk.box.cliworker_home.rglob("*"):
        assert not file.is_file() or KEY.encode() not in file.read_bytes(), file


@pytest.mark.anyio
async def test_a_worker_gets_the_callers_environment_less_the_harnesss_own(desk):
    desk.box.configure({"cli": {"fake": {"env": {"ADDED": "1"}, "drop_env": ["DROP_*"]}}})
    given = {"CLAUDECODE": "1", "ANTHROPIC_API_KEY": KEY, "DROP_ME": "1", "KEPT": "é\udcff"}
    caller = desk.caller(harness="claude", environment=desk.box.env | given)
    seen = json.loads((await desk.run(script(report("env")), caller))["reply"])["env"]
    assert set(seen) - set(desk.box.env) == {"ADDED", "KEPT", "PWD", "CLIWORKER_WORKER"}
    assert seen["KEPT"] == given["KEPT"]
