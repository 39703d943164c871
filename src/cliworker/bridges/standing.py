"""Calls that stay open for as long as a bridge does."""

import os
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from cliworker.service.client import ENDPOINT, UNREACHABLE, Call, Client, Receipts, ServiceError

Notice = dict[str, Any]
Receiver = Mapping[str, Any]
"""The caller that stands for a conversation."""

_SETTLE_SECONDS = 1


class StandingCall:
    """Opened again after a crash or a replacement of the service.

    After `cliworker service stop` it waits for `renew`, so that a stopped service stays stopped.
    """

    def __init__(
        self,
        client: Client,
        method: str,
        params: Mapping[str, Any],
        on_item: Callable[[Any], None] = lambda item: None,
    ) -> None:
        self._client = client
        self._request = (method, params)
        self._on_item = on_item
        self._call: Call | None = None
        self._closed = False
        self._wanted = threading.Event()
        threading.Thread(target=self._keep_open, daemon=True).start()

    def renew(self) -> None:
        self._wanted.set()

    def close(self) -> None:
        self._closed = True
        self._wanted.set()
        if self._call is not None:
            self._call.close()

    def _keep_open(self) -> None:
        while not self._closed:
            was_served = self._follow()
            if not self._closed:
                self._wanted.clear()
            time.sleep(_SETTLE_SECONDS)
            # A service that ends in good order takes this file with it.
            if not (was_served and os.path.exists(os.path.join(self._client.state, ENDPOINT))):
                self._wanted.wait()

    def _follow(self) -> bool:
        """Whether the service took the call, and then went away."""
        try:
            call = self._call = self._client.open(*self._request)
        except ServiceError:
            return False
        try:
            with call:
                for item in () if self._closed else call.items():
                    self._on_item(item)
        except ServiceError as error:
            return error.code == UNREACHABLE
        except OSError:
            pass
        return False


def watch_inbox(client: Client, caller: Receiver, offer: Callable[[Notice], None]) -> StandingCall:
    """If `offer` raises `OSError`, the watch ends, and what is left rides on the next step."""
    return StandingCall(client, "stream", {"caller": caller, "name": "inbox.watch"}, offer)


@contextmanager
def claim(client: Client, caller: Receiver, notice: Notice) -> Iterator[bool]:
    """Whether it is still news. If so the block delivers it, and only its end acknowledges it."""
    params = {"caller": caller, "name": "inbox.acknowledge", "arguments": {"id": notice["id"]}}
    with Receipts() as receipts:
        yield client.request("call", params, receipts)
