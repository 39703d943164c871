"""JSON-RPC over a channel, in both directions."""

import itertools
from collections.abc import Awaitable, Callable
from typing import Any

import anyio

from cliworker.adapter.channel import Channel, Message, Promise
from cliworker.adapter.launch import Launch
from cliworker.adapter.process import Process

METHOD_NOT_FOUND = -32601


class RpcError(Exception):
    def __init__(self, code: int, message: str, data: Any = None) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.data = data

    @classmethod
    def unknown(cls, method: str) -> "RpcError":
        return cls(METHOD_NOT_FOUND, f"cliworker does not support {method}")


class RpcPeer:
    """`on_request` answers the CLI's requests, each in a task; it refuses by raising `RpcError`."""

    def __init__(
        self,
        launch: Launch,
        process: Process,
        on_notification: Callable[[str, Message], None],
        on_request: Callable[[str, Message], Awaitable[Any]],
    ) -> None:
        self._launch = launch
        self._on_notification = on_notification
        self._on_request = on_request
        self._ids = itertools.count(1)
        self._asked: dict[int, Promise[Any]] = {}
        self._answering: dict[int | str, anyio.CancelScope] = {}
        self.channel = Channel(launch, process, self._receive)

    async def request(self, method: str, params: Message | None = None) -> Any:
        """The result, or an `RpcError`."""
        id = next(self._ids)
        reply = self._asked[id] = self.channel.promise()
        try:
            await self._send({"id": id, "method": method, "params": params or {}})
            return await reply.wait()
        finally:
            del self._asked[id]

    async def notify(self, method: str, params: Message | None = None) -> None:
        await self._send({"method": method, "params": params or {}})

    def withdraw(self, id: int | str) -> None:
        """Stop answering a request that the CLI has taken back."""
        if scope := self._answering.pop(id, None):
            scope.cancel()

    async def _send(self, message: Message) -> None:
        await self.channel.send({"jsonrpc": "2.0", **message})

    def _receive(self, message: Message) -> None:
        # Both sides number their requests, so only `method` tells a request from a reply.
        method, id = message.get("method"), message.get("id")
        if method is None:
            self._settle(id, message)
        elif id is None:
            self._on_notification(method, message.get("params") or {})
        else:
            params = message.get("params") or {}
            self._answering[id] = self._launch.start_soon(self._answer, id, method, params)

    def _settle(self, id: Any, message: Message) -> None:
        if not isinstance(id, int) or id not in self._asked:
            self._launch.report.noise(f"{message}\n")
        elif error := message.get("error"):
            failure = RpcError(error.get("code", 0), error.get("message", ""), error.get("data"))
            self._asked[id].fail(failure)
        else:
            self._asked[id].keep(message.get("result"))

    async def _answer(self, id: int | str, method: str, params: Message) -> None:
        try:
            answer = {"result": await self._on_request(method, params)}
        except RpcError as error:
            answer = {"error": {"code": error.code, "message": error.message}}
        self._answering.pop(id, None)
        await self._send({"id": id, **answer})
