from types import SimpleNamespace

import pytest

from cliworker.adapter import CliFailure
from cliworker_omp._adapter import OmpSession


def retry(error, delay):
    notes = []
    session = OmpSession(SimpleNamespace(report=SimpleNamespace(note=notes.append)), None)
    session.receive({"type": "auto_retry_start", "errorMessage": error, "delayMs": delay})
    return notes


def test_a_passing_rate_limit_is_waited_out():
    assert retry("429 Slow down", 30_000) == ["Retrying: 429 Slow down"]


@pytest.mark.parametrize(
    ("error", "delay", "reason"), [("429 Usage limit", 0, "quota"), ("401 No", 500, "needs-login")]
)
def test_it_does_not_go_on_to_another_account(error, delay, reason):
    with pytest.raises(CliFailure) as raised:
        retry(error, delay)
    assert raised.value.reason == reason
