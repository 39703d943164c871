"""Faults of the stream-json transport, played by a stand-in."""

import json
import sys
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given, settings

from cliworker.adapter import Reporter, Settings
from cliworker.testing.conformance import ended
from cliworker.testing.conformance.mangling import mangled
from cliworker_claude._turn import Turn

pytest_plugins = ["cliworker.testing.conformance.plugin"]


@pytest.fixture(scope="module")
def play(cli_sandbox):
    command = [sys.executable, str(Path(__file__).with_name("stand_in.py"))]
    cli_sandbox.configure({"cli": {"claude": {"command": command}}})
    return lambda *lines: cli_sandbox.json("run", "claude", json.dumps(lines))


def result(text, **more):
    success = {"type": "result", "subtype": "success", "is_error": False, "result": text}
    return success | {"user_message_uuids": ["PROMPT-ID"], **more}


def says(text, **more):
    return {"type": "assistant", "message": {"id": text, "content": text}, **more}


def test_a_result_for_no_prompt_of_ours_does_not_end_the_turn(play):
    unasked = result("A task ended.", user_message_uuids=[], origin={"kind": "task-notification"})
    other = result("Someone else's.", user_message_uuids=["another"])
    assert ended(play(unasked, other, result("Mine.")), "completed")["reply"] == "Mine."


def test_a_rate_limit_dressed_as_success_is_not_the_reply(play):
    failure = result("Slow down.", is_error=True, api_error_status=429)
    assert not ended(play(says("Slow down.", error="rate_limit"), failure), "blocked", "quota")[
        "reply"
    ]


def test_a_rate_limit_that_passes_is_no_failure(play):
    retry = {"type": "system", "subtype": "api_retry", "error_status": 429}
    ended(play(*(retry | {"attempt": it} for it in range(1, 10)), result("Done.")), "completed")


@pytest.mark.parametrize("code", ["verification_required", "cloud_credential_error"])
def test_credentials_that_only_the_person_can_mend_block(play, code):
    ended(play(says("No.", error=code), result("No.", is_error=True)), "blocked", "needs-login")


def test_a_limit_that_it_recovered_from_does_not_name_a_later_failure(play):
    failure = result("", subtype="error_max_turns", is_error=True)
    lines = says("Cut.", error="max_output_tokens"), says("More."), failure
    ended(play(*lines), "failed", "cli-error")


@pytest.mark.parametrize(("scope", "model"), [("session", "other"), ("local", "m")])
def test_the_model_that_answered_after_a_refusal_is_named(play, scope, model):
    fallback = {"type": "system", "subtype": "model_refusal_fallback", "scope": scope}
    fallback |= {"original_model": "m", "fallback_model": "other"}
    assert ended(play(fallback, result("Done.")), "completed")["model"] == model


def test_a_turn_that_a_hook_cut_short_is_not_completed(play):
    ended(play(result("Half", terminal_reason="hook_stopped")), "failed", "cli-error")


def test_exit_0_in_the_middle_of_a_turn_is_a_crash_that_keeps_the_text(play):
    assert ended(play(says("Half"), "exit"), "failed", "crashed")["reply"] == "Half"


def test_a_denial_by_its_own_rules_is_listed(play):
    denial = {"tool_name": "Bash", "tool_use_id": "1", "tool_input": {"command": "git push"}}
    ending = ended(play(result("Pushed.", permission_denials=[denial])), "incomplete", "denied")
    assert ending["denials"] == [{"action": "git push", "by": "policy"}]


def test_an_unknown_request_is_refused(play):
    request = {"type": "control_request", "request_id": "1", "request": {"subtype": "newfangled"}}
    assert json.loads(play(request)["reply"])["subtype"] == "error"


FAILED_TURN = [
    says("Half"),
    says("API Error", error="server_error"),
    {"type": "system", "subtype": "api_retry", "attempt": 1, "error_status": 500},
    result("API Error", is_error=True, terminal_reason="api_error"),
]


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(mangled(FAILED_TURN))
def test_a_mangled_failure_never_reads_as_success(messages):
    outcomes = []
    end = SimpleNamespace(keep=outcomes.append, fail=lambda error: None)
    nowhere = Settings(command=[], directory=Path(), environment={}, scratch=Path())
    turn = Turn(Reporter(), end, nowhere, None)
    turn.unanswered.add("PROMPT-ID")
    with suppress(Exception):  # The runtime fails the run on any.
        for message in messages:
            turn.take(message)
    assert outcomes == []
