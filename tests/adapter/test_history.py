import pytest

from cliworker import limits
from cliworker.adapter import CliFailure, Said
from cliworker.adapter.history import History


@pytest.mark.parametrize(
    ("count", "size"), [(limits.HISTORY_UPDATES, 1), (1, limits.HISTORY_BYTES)]
)
def test_past_a_limit_it_fails_rather_than_cut(count, size):
    history = History()
    for _ in range(count):
        history.add(Said("text", "x" * size))
    with pytest.raises(CliFailure, match="8 MiB or 10,000"):
        history.add(Said("text", "x"))
