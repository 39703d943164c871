"""A short chaos run, and proof that each of its checks can fail."""

import sys
from copy import deepcopy

import pytest
from tests.reliability.chaos import run_chaos
from tests.reliability.chaos.checks import CHECKS, violations

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="It sets other processes' limits.")


@pytest.fixture(scope="module")
def evidence(tmp_path_factory):
    return run_chaos(tmp_path_factory.mktemp("chaos"), runs=20, seed=1)


def test_every_check_holds_after_every_kind_of_fault(evidence):
    assert violations(evidence) == {}


def spoil(evidence, how):
    """Change the evidence as a faulty service would have."""
    seen, events = evidence.seen, evidence.events
    number, key = next(
        (number, key)
        for number, key in seen.accepted.items()
        if number in seen.detached and evidence.sent[number]
    )
    run = evidence.runs[key]
    match how:
        case "no end":
            run.state, run.ended_at = "running", None
        case "two ends":
            events[key[0]] += [each for each in events[key[0]] if each["kind"] == "end"]
        case "lost run":
            del evidence.runs[key]
        case "sent twice":
            evidence.sent[number] += 1
        case "refused, and run":
            seen.refused.add(number)
        case "sent, and said not to be":
            run.started_at = None
        case "false success":
            run.state, run.reply = "completed", "So far"
        case "lost event":
            events[next(iter(seen.events))[0]].clear()
        case "lost notice":
            seen.notices = [each for each in seen.notices if each["job"] != run.job]
        case "second notice":
            seen.notices.append({"job": run.job, "id": -1, "again": False})
        case "overlap":
            evidence.writers["project 0"] += ["a", "b", "a"]
        case "leftover":
            evidence.leftovers.append("service.sock")
        case "traceback":
            evidence.errors.append("Traceback")


CAUGHT_BY = {
    "every_accepted_run_has_exactly_one_end": ["no end", "two ends", "lost run"],
    "no_prompt_ran_twice": ["sent twice"],
    "what_is_said_not_to_have_run_did_not": ["refused, and run", "sent, and said not to be"],
    "only_finished_work_is_completed": ["false success"],
    "nothing_that_a_client_read_is_lost": ["lost event"],
    "each_notice_came_once": ["lost notice", "second notice"],
    "no_two_writers_overlapped": ["overlap"],
    "no_process_socket_or_lock_is_left": ["leftover"],
    "nothing_failed_inside": ["traceback"],
}


@pytest.mark.parametrize("check", [check.__name__ for check in CHECKS])
def test_a_check_fails_on_what_it_is_for(evidence, check):
    for how in CAUGHT_BY[check]:
        spoil(spoiled := deepcopy(evidence), how)
        assert check in violations(spoiled), how
