from itertools import pairwise

import anyio
from hypothesis import given
from hypothesis import strategies as st

from cliworker.adapter.sse import event_data

STREAM = ": ping\r\n\r\nevent: x\r\ndata: a\u2028b\r\n\r\ndata:one\ndata:  two\n\ndata: cut\n"


@given(st.sets(st.integers(0, len(STREAM))))
def test_whole_events_arrive_however_the_stream_is_cut_up(cuts):
    async def pieces():
        bounds = [0, *sorted(cuts), len(STREAM)]
        for start, end in pairwise(bounds):
            yield STREAM[start:end]

    async def read():
        return [data async for data in event_data(pieces())]

    assert anyio.run(read) == ["a\u2028b", "one\n two"]
