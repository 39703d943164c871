from contextlib import suppress
from types import SimpleNamespace

import anyio
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cliworker.adapter import CliFailure, Reporter
from cliworker_mimo._tools import approval_of
from cliworker_mimo._turn import Turn


def message(**fields):
    return "message.updated", {"info": {"id": "m", "role": "assistant", **fields}}


GOOD = message(finish="stop")
IDLE = ("session.idle", {})
SPOILERS = [message(), message(finish="tool-calls"), message(finish="stop", error={"name": "E"})]
OTHERS = [
    ("session.status", {"status": {"type": "busy"}}),
    ("session.error", {"error": {"name": "APIError"}}),
    ("message.part.delta", {"partID": "p", "delta": "Hi"}),
    ("message.part.updated", {"part": {"id": "p", "messageID": "m", "type": "text", "text": ""}}),
    ("message.part.updated", {}),
    message(id="other", finish="stop", agentID="explore-1"),
    message(id="summary", finish="stop", summary=True),
]


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from([GOOD, *SPOILERS, *OTHERS]), max_size=8))
def test_mangled_events_never_give_a_false_success(events):
    async def succeeds():
        launch = SimpleNamespace(report=Reporter(), settings=SimpleNamespace(access="edit"))
        turn = Turn(launch, None)
        with suppress(CliFailure, KeyError):
            for event in [OTHERS[0], *events, IDLE]:
                turn.receive(*event)
        return turn.end.settled

    if anyio.run(succeeds):
        assert [event for event in events if event not in OTHERS][-1:] == [GOOD]


def test_each_rate_limit_is_waited_out_for_three_minutes():
    async def wait(*attempts):
        turn = Turn(SimpleNamespace(report=Reporter()), None)
        retry = {"kind": "rate_limit", "reason": "Slow down.", "nextDelayMs": 60_000}
        for attempt in attempts:
            turn.receive("session.retry.attempt", retry | {"attempt": attempt})

    anyio.run(wait, 1, 2, 3, 1, 2, 3)
    with pytest.raises(CliFailure) as raised:
        anyio.run(wait, 1, 2, 3, 4)
    assert raised.value.reason == "quota"


def test_a_patch_names_both_ends_of_a_move():
    files = [{"filePath": "/project/a", "movePath": "/elsewhere/a"}]
    request = {"permission": "edit", "patterns": ["a"], "metadata": {"files": files}}
    assert approval_of(request, None).paths == ["/project/a", "/elsewhere/a"]


def test_pieces_of_a_command_match_no_rule():
    assert approval_of({"permission": "bash", "patterns": ["ls"]}, None).command is None
