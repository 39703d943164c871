"""What panels ask of the dashboard's server. pane.js describes the requests."""

import asyncio
import json
from collections.abc import AsyncIterator, Awaitable
from contextlib import suppress
from functools import partial
from typing import Any

from . import hermes
from .client import REFUSED, UNREACHABLE, Client, ServiceError
from .service import Line, in_background

Json = dict[str, Any]
_OPEN_TO_PANELS = ("panels", "panel_module", "call")
_BACKLOG = 16
_GLANCE_SECONDS = 1
_END = object()


class Gateway:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._channels: dict[str, _Channel] = {}

    async def rpc(self, body: Json) -> Json:
        return await _outcome(self._perform(body))

    async def channel(self, id: str) -> AsyncIterator[str]:
        """One response that carries all the streams of a page."""
        self._channels[id] = channel = _Channel(self._client)
        try:
            yield "{}\n"
            while not hermes.dashboard_is_closing():
                with suppress(TimeoutError):
                    async with asyncio.timeout(_GLANCE_SECONDS):
                        message = await channel.messages.get()
                    yield json.dumps(message) + "\n"
        finally:
            del self._channels[id]
            for stream in channel.streams.values():
                stream.cancel()

    async def _perform(self, body: Json) -> object:
        method, channel = body.get("method"), self._channels.get(body.get("channel", ""))
        params = {**body.get("params", {}), "caller": _caller(body)}
        if method in _OPEN_TO_PANELS:
            return await _in_thread(self._client.request, method, params)
        if method not in ("stream", "close"):
            raise ServiceError(REFUSED, f"A panel cannot use {method}.")
        if channel is None:
            raise ServiceError(UNREACHABLE, "The connection to Hermes was lost.")
        if method == "stream":
            channel.streams[body["id"]] = asyncio.create_task(channel.carry(body["id"], params))
        elif stream := channel.streams.pop(body["id"], None):
            stream.cancel()
        return None


class _Channel:
    def __init__(self, client: Client) -> None:
        self._client = client
        self.messages: asyncio.Queue[Json] = asyncio.Queue(_BACKLOG)
        self.streams: dict[int, asyncio.Task[None]] = {}

    async def carry(self, id: int, params: Json) -> None:
        await self.messages.put({"id": id, **await _outcome(self._follow(id, params))})
        self.streams.pop(id, None)

    async def _follow(self, id: int, params: Json) -> None:
        line = Line(self._client)
        try:
            items = line.stream(params)
            while (item := await _in_thread(next, items, _END)) is not _END:
                await self.messages.put({"id": id, "item": item})
        finally:
            line.close()


def _caller(body: Json) -> Json:
    """All but the directory and the answers is ours to say."""
    chosen = {key: body[key] for key in ("directory", "answers") if body.get(key)}
    return {**hermes.caller(can_ask=True), **chosen}


async def _outcome(work: Awaitable[object]) -> Json:
    try:
        return {"result": await work}
    except ServiceError as error:
        return {"error": {"code": error.code, "message": str(error), "data": error.data}}


def _in_thread(function: Any, *arguments: object) -> Awaitable[Any]:
    return asyncio.wrap_future(in_background(partial(function, *arguments)))
