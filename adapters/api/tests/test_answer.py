from contextlib import suppress
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cliworker.adapter import CliFailure, Reporter
from cliworker_api._answer import Answer

GOOD = {"choices": [{"delta": {}, "finish_reason": "stop"}]}
FATAL = [{"error": {"message": "No.", "code": 500}}, {"choices": [{"delta": {"refusal": "No."}}]}]
SPOILERS = [{"choices": [{"finish_reason": it}]} for it in ("error", "tool_calls")]
OTHERS = [{"choices": [{"delta": {"content": "Hi"}}]}, {"choices": None}, {"usage": {"x": 1}}, {}]


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from([GOOD, *FATAL, *SPOILERS, *OTHERS]), max_size=6))
def test_mangled_chunks_never_give_a_false_success(chunks):
    answer = Answer(SimpleNamespace(report=Reporter()))
    with suppress(CliFailure):
        for chunk in chunks:
            answer.receive(chunk)
        answer.outcome()
        assert [chunk for chunk in chunks if chunk not in OTHERS][-1:] == [GOOD]
        assert not any(chunk in FATAL for chunk in chunks)


@pytest.mark.parametrize(("finish", "truncated"), [("end", False), ("model_length", True)])
def test_a_servers_own_name_for_an_end_is_understood(finish, truncated):
    answer = Answer(SimpleNamespace(report=Reporter()))
    answer.receive({"choices": [{"finish_reason": finish}]})
    assert answer.outcome().truncated == truncated
