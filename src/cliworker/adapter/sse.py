"""Server-sent events."""

from collections.abc import AsyncIterator

from cliworker import limits
from cliworker.adapter.failure import CliFailure
from cliworker.adapter.process import split_lines


async def event_data(text: AsyncIterator[str]) -> AsyncIterator[str]:
    """The data of each event. One that the stream ends in the middle of is dropped.

    Give it text, not lines: httpx also breaks lines at U+2028, which JSON leaves unescaped.
    """
    data: list[str] = []
    size = 0
    async for lines in split_lines(text):
        for line in lines:
            field, _, value = line.removesuffix("\r").partition(":")
            if field == "data":
                data.append(value.removeprefix(" "))
                size += len(line)
            elif data and line in ("", "\r"):
                yield "\n".join(data)
                data, size = [], 0
        if size > limits.LINE_BYTES:
            limit = limits.LINE_BYTES // limits.MIB
            raise CliFailure("protocol", f"The server sent one event of more than {limit} MiB.")
