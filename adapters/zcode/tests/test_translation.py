from contextlib import suppress
from types import SimpleNamespace

from hypothesis import given, settings
from hypothesis import strategies as st

from cliworker.adapter import CliFailure, Reporter
from cliworker_zcode._session import ZcodeTurn


def event(type, session="sess_1", **payload):
    return {"type": type, "sessionId": session, "payload": payload}


GOOD = event("turn.completed", resultType="success")
SPOILERS = [event("turn.started"), event("turn.failed"), event("turn.completed", resultType=1)]
OTHERS = [
    event("session.created"),
    event("turn.completed", session="sess_child", resultType="success"),
    event("model.streaming", kind="text_delta"),
    event("tool.updated", kind="result", toolCallId="1", result=[]),
    {},
]
RESULT = {"type": "result", "sessionId": "sess_1", "response": "Done."}


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from([GOOD, *SPOILERS, *OTHERS]), max_size=6))
def test_mangled_events_never_give_a_false_success(events):
    chosen = SimpleNamespace(access="full", model=None)
    turn = ZcodeTurn(SimpleNamespace(report=Reporter(), settings=chosen, session=None))
    with suppress(CliFailure, KeyError):
        for message in [OTHERS[0], *events, RESULT]:
            turn.receive(message)
        assert [message for message in events if message not in OTHERS][-1:] == [GOOD]
