"""Faults of the app-server transport, played by a stand-in."""

import json
import sys
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given, settings

from cliworker.adapter import Reporter
from cliworker.testing.conformance import ended
from cliworker.testing.conformance.mangling import mangled
from cliworker_codex._failure import failure_of
from cliworker_codex._items import script_of
from cliworker_codex._turn import Turn

pytest_plugins = ["cliworker.testing.conformance.plugin"]


@pytest.fixture(scope="module")
def play(cli_sandbox):
    command = [sys.executable, str(Path(__file__).with_name("stand_in.py"))]
    cli_sandbox.configure({"cli": {"codex": {"command": command}}})
    return lambda *lines, **more: cli_sandbox.json("run", "codex", json.dumps(lines), **more)


def notification(method, thread="own", **params):
    return {"method": method, "params": {"threadId": thread, "turnId": "t1", **params}}


def says(text, thread="own", **more):
    item = {"type": "agentMessage", "id": text, "text": text, **more}
    return notification("item/completed", thread, item=item)


def ends(thread="own", status="completed", error=None):
    return notification(
        "turn/completed", thread, turn={"id": "t1", "status": status, "error": error}
    )


def test_a_sub_agents_end_is_not_the_turns(play):
    result = play(says("Mine.", "helper"), ends("helper"), says("The real answer."), ends())
    assert ended(result, "completed")["reply"] == "The real answer."


def test_commentary_is_not_the_reply(play):
    result = play(
        says("Looking.", phase="commentary"), says("Found.", phase="final_answer"), ends()
    )
    assert result["reply"] == "Found."


def test_a_declared_answer_outlasts_a_later_step(play):
    step = notification("item/completed", item={"type": "sleep", "id": "s"})
    first, last = says("One.", phase="partial_answer"), says("Two.", phase="final_answer")
    assert play(says("Looking."), first, step, last, ends())["reply"] == "One.\n\nTwo."


@pytest.mark.parametrize("info", ["flexUnavailable", {"serverOverloaded": None}])
def test_a_lack_of_capacity_is_worth_a_retry(info):
    assert failure_of({"message": "Busy.", "codexErrorInfo": info}).retryable


def test_a_backend_that_cannot_describe_the_account_does_not_stop_the_run(play):
    ended(play(says("Done."), ends(), env={"ACCOUNT_UNREADABLE": "1"}), "completed")


def test_a_retry_notice_and_noise_are_no_failure(play):
    retry = notification("error", willRetry=True, error={"message": "Reconnecting... 1/5"})
    ended(play(retry, "\x1b[2J a banner", says("Done."), ends()), "completed")


def test_a_refused_login_does_not_claim_to_be_reconnecting(play):
    error = {"message": "Reconnecting... 2/5", "additionalDetails": "401 Unauthorized"}
    retry = notification("error", willRetry=True, error=error)
    result = ended(play(retry, retry), "blocked", "needs-login")
    assert result["message"].startswith("401 Unauthorized.")


def test_exit_0_in_the_middle_of_a_turn_is_a_crash_that_keeps_the_text(play):
    assert ended(play(says("Half"), "exit"), "failed", "crashed")["reply"] == "Half"


def test_a_turn_that_codex_interrupts_is_not_completed(play):
    ended(play(says("Half"), ends(status="interrupted")), "failed", "cli-error")


def test_an_unknown_request_is_refused_even_with_an_id_like_ours(play):
    reply = json.loads(play({"id": 1, "method": "item/newfangled", "params": {}})["reply"])
    assert (reply["id"], reply["error"]["code"]) == (1, -32601)


@pytest.mark.parametrize(
    ("method", "params", "refusal"),
    [
        ("item/fileChange/requestApproval", {}, {"decision": "decline"}),
        ("item/permissions/requestApproval", {"permissions": {"network": {}}}, {"permissions": {}}),
        (
            "item/tool/requestUserInput",
            {"questions": [{"id": "q", "question": "?"}]},
            {"answers": {}},
        ),
        (
            "mcpServer/elicitation/request",
            {
                "serverName": "s",
                "message": "Run?",
                "_meta": {"codex_approval_kind": "mcp_tool_call"},
            },
            {"action": "decline"},
        ),
    ],
)
def test_with_nobody_there_each_request_is_declined_and_listed(play, method, params, refusal):
    result = ended(
        play({"id": 0, **notification(method, itemId="i", **params)}), "incomplete", "denied"
    )
    assert json.loads(result["reply"])["result"].items() >= refusal.items()


def test_only_a_system_shell_is_unwrapped():
    assert script_of("/bin/bash -lc 'pytest -q'") == "pytest -q"
    assert script_of("./bash -lc pytest") == "./bash -lc pytest"


FAILED_TURN = [
    says("Half"),
    notification("item/agentMessage/delta", itemId="a", delta="x"),
    notification("item/started", item={"type": "commandExecution", "id": "c", "command": "ls"}),
    ends(status="failed", error={"message": "Boom", "codexErrorInfo": {"other": {}}}),
]


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(mangled(FAILED_TURN))
def test_a_mangled_failure_never_reads_as_success(messages):
    ends, outcomes = [], []
    turn = Turn(Reporter(), SimpleNamespace(keep=ends.append), None)
    with suppress(Exception):  # The runtime fails the run on any.
        for message in messages:
            turn.take(message["method"], message["params"])
        outcomes.append(turn.outcome(ends[0]))
    assert outcomes == []
