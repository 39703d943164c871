from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cliworker.adapter import CliFailure, Reporter
from cliworker.adapter.pirpc._tools import tool_call
from cliworker.adapter.pirpc._turn import Turn

PROJECT = Path("/project").absolute()
START = {"type": "message_start", "message": {"role": "assistant"}}
TEXT = {"type": "message_update", "assistantMessageEvent": {"type": "text_delta", "delta": "Hi"}}


def end(stop, error=None, role="assistant"):
    message = {"role": role, "stopReason": stop, "errorMessage": error}
    return {"type": "message_end", "message": message}


def outcome(events):
    turn = Turn(SimpleNamespace(report=Reporter(), settings=SimpleNamespace(access="edit")), set())
    for event in events:
        turn.receive(event)
    return turn.outcome()


def test_the_reply_is_the_answer_after_a_retry():
    assert outcome([START, TEXT, end("error", "529"), START, TEXT, end("stop")]).reply == "Hi"


@pytest.mark.parametrize(
    ("error", "reason"),
    [
        ("401 Nope", "needs-login"),
        ("402 Pay up", "quota"),
        ("Provider finish_reason: content_filter", "refusal"),
        ("500 Oops", "cli-error"),
        ("Refusal (cyber): Not this.", "refusal"),
        ("502 The upstream refused to connect", "cli-error"),
        ("OAuth refresh failed for anthropic: HTTP request failed. status=400", "needs-login"),
        ("OAuth refresh failed for anthropic: fetch failed", "cli-error"),
        ("Provider is not configured: openai", "needs-login"),
    ],
)
def test_an_errored_message_is_named(error, reason):
    with pytest.raises(CliFailure) as raised:
        outcome([START, end("error", error)])
    assert raised.value.reason == reason


def test_a_refusal_in_the_providers_own_words_is_named():
    refusal = end("error", "This breaks our usage policy.")
    refusal["message"]["rawStopReason"] = "refusal"
    with pytest.raises(CliFailure) as raised:
        outcome([START, refusal])
    assert raised.value.reason == "refusal"


GOOD = end("stop")
SPOILERS = [START, end("error"), end("aborted"), end("toolUse"), end(None)]
OTHERS = [TEXT, end("stop", role="user"), {"type": "tool_execution_end"}, {"type": 7}, {}]


@given(st.lists(st.sampled_from([GOOD, *SPOILERS, *OTHERS]), max_size=8))
def test_mangled_events_never_give_a_false_success(events):
    with suppress(CliFailure, KeyError):
        outcome(events)
        assert [event for event in events if event not in OTHERS][-1:] == [GOOD]


def test_a_plain_edit_names_its_file():
    approval = tool_call("1", "write", {"path": "app/[id].tsx"}).approval(PROJECT)
    assert approval.paths == [str(PROJECT / "app" / "[id].tsx")]


@pytest.mark.parametrize(
    "arguments",
    [
        *({"path": it} for it in ("~/x", "@/x", ":/x", "file:///x", "[/x#AB12]", "../a.zip:../b")),
        {"path": "a\u00a0b"},
        {"path": "a", "input": "[a#AB12]\nMV /x"},
        {"path": "a", "edits": [{"rename": "/x"}]},
    ],
)
def test_an_edit_that_may_land_elsewhere_is_left_to_the_person(arguments):
    assert not tool_call("1", "edit", arguments).approval(PROJECT).paths


def test_a_command_with_variables_of_its_own_matches_no_rule():
    approval = tool_call("1", "bash", {"command": "ls", "env": {"PATH": "."}}).approval(PROJECT)
    assert approval.command is None
    assert "PATH" in approval.detail


def test_a_read_over_ssh_is_more_than_a_look():
    assert tool_call("1", "read", {"path": "/etc/hosts"}).only_looks
    assert not tool_call("1", "read", {"path": "ssh://host/x"}).only_looks
