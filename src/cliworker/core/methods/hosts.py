"""What each end of a link between two machines needs."""

import time
from typing import Any
from weakref import WeakValueDictionary

import anyio

from cliworker.core.hosts import Place, find_place
from cliworker.extension import Method
from cliworker.host import Host
from cliworker.model.base import Data
from cliworker.model.caller import Caller
from cliworker.model.errors import Refused

_KEEP_SECONDS = 7 * 24 * 60 * 60
_in_progress: WeakValueDictionary[str, anyio.Lock] = WeakValueDictionary()


class _Receipt(Data):
    at: float
    result: Any = None
    """Null until the call has returned."""


async def _find(host: Host, caller: Caller, name: str) -> Place:
    return find_place(host, name)


async def _once(
    host: Host, caller: Caller, token: str, name: str, arguments: dict[str, Any]
) -> Any:
    """Make a call, even if the link drops meanwhile. The same token gets the same result again."""
    receipts = host.store.records("receipt", _Receipt)
    async with _in_progress.setdefault(token, anyio.Lock()):
        if (receipt := receipts.get(token)) is None:
            for old, each in receipts.all().items():
                if each.at < time.time() - _KEEP_SECONDS:
                    receipts.delete(old)
            receipts.put(token, receipt := _Receipt(at=time.time()))
            try:
                with anyio.CancelScope(shield=True):
                    receipt.result = await host.call(caller, name, arguments)
            except Exception:
                receipts.delete(token)  # It was refused, or needs an answer: nothing was done.
                raise
            receipts.put(token, receipt)
    if receipt.result is None:
        raise Refused("The service there ended as it took this. Check `status` before you resend.")
    return receipt.result


METHODS = [Method("hosts.find", _find), Method("relay.once", _once, for_models=True)]
