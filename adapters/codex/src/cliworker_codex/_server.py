"""A running `codex app-server`."""

import re
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from typing import Any, Self

from cliworker.adapter import CliFailure, Launch, Message, RpcError, RpcPeer, classify

_HELLO = {
    "clientInfo": {"name": "cliworker", "version": "1"},
    "capabilities": {
        "experimentalApi": True,
        # A whole diff after every edit, which nothing here reads.
        "optOutNotificationMethods": ["turn/diff/updated"],
    },
}
_NO_THREAD = re.compile("no rollout found|invalid (session|thread) id|thread not (found|loaded)")


async def _refuse(method: str, params: Message) -> Any:
    raise RpcError.unknown(method)


class Server:
    def __init__(self, peer: RpcPeer) -> None:
        self.peer = peer

    @classmethod
    async def start(
        cls,
        launch: Launch,
        *arguments: str,
        environment: Mapping[str, str] | None = None,
        on_notification: Callable[[str, Message], None] = lambda method, params: None,
        on_request: Callable[[str, Message], Awaitable[Any]] = _refuse,
    ) -> Self:
        process = await launch.spawn("app-server", *arguments, environment=environment)
        server = cls(RpcPeer(launch, process, on_notification, on_request))
        await server.call("initialize", _HELLO)
        await server.peer.notify("initialized")
        return server

    async def call(self, method: str, params: Message | None = None) -> Any:
        try:
            return await self.peer.request(method, params)
        except RpcError as error:
            if _NO_THREAD.search(error.message):
                raise CliFailure("session-lost", error.message) from error
            raise classify(error.message) from error

    async def pages(
        self, method: str, params: Message | None = None, size: int = 100
    ) -> AsyncIterator[Message]:
        """The entries of every page."""
        cursor, seen = None, set[str | None]()
        while cursor not in seen:
            seen.add(cursor)
            page = await self.call(method, {**(params or {}), "cursor": cursor, "limit": size})
            for entry in page["data"]:
                yield entry
            if not (cursor := page.get("nextCursor")):
                return
        raise CliFailure("protocol", f"Codex sent the same page of {method} twice.")
