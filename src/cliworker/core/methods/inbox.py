"""How a bridge hears what to tell its conversation."""

from collections.abc import AsyncGenerator
from contextlib import aclosing

from cliworker.extension import Method
from cliworker.host import Host
from cliworker.model.caller import Caller
from cliworker.model.notice import Notice


async def _watch(host: Host, caller: Caller) -> AsyncGenerator[Notice, None]:
    """A notice that is not acknowledged comes again later."""
    async with aclosing(host.inbox.watch(caller.conversation)) as notices:
        async for notice in notices:
            yield notice


async def _acknowledge(host: Host, caller: Caller, id: int) -> bool:
    """False if it is no longer news. With a receipt to come, it only sets the notice aside."""
    return host.inbox.acknowledge(id)


async def _take(host: Host, caller: Caller) -> list[Notice]:
    """A few notices that no watcher has, for a harness that cannot be woken."""
    return host.inbox.take(caller.conversation)


METHODS = [
    Method("inbox.watch", _watch),
    Method("inbox.acknowledge", _acknowledge),
    Method("inbox.take", _take),
]
