"""The service's host, as seen from another process's async code."""

import math
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Iterator, Mapping
from contextlib import asynccontextmanager, closing, contextmanager
from contextvars import ContextVar
from functools import partial
from typing import Any, TypeVar

import anyio
from anyio import to_thread

from cliworker.extension import PanelInfo, ToolInfo, ToolReply
from cliworker.home import Home
from cliworker.model.caller import Caller
from cliworker.model.errors import Busy, Conflict, Refused, Unreachable
from cliworker.model.question import AnswerNeeded, Question
from cliworker.service import client
from cliworker.service.client import Call, Client, Receipts, ServiceError

T = TypeVar("T")
_END = object()
_RECEIPTS: ContextVar[Receipts | None] = ContextVar("receipts", default=None)


class RemoteHost:
    """Implements `HostApi`. Each call finds the service anew, so it rides out a restart."""

    def __init__(self, service: Client) -> None:
        self._client = service
        # Calls wait for hours, and must not use up the threads that the harness shares.
        self._threads = anyio.CapacityLimiter(math.inf)

    async def tools(self, caller: Caller) -> list[ToolInfo]:
        return [ToolInfo(**tool) for tool in await self._request("tools", caller)]

    async def call_tool(self, caller: Caller, name: str, arguments: Mapping[str, Any]) -> ToolReply:
        try:
            return ToolReply(
                **await self._request("call_tool", caller, name=name, arguments=arguments)
            )
        except Refused as refusal:
            return ToolReply(text=str(refusal), is_error=True)

    async def pre_step(self, caller: Caller, message: str) -> list[str]:
        return list(await self._request("pre_step", caller, message=message))

    async def panels(self, caller: Caller) -> list[PanelInfo]:
        return [PanelInfo(**panel) for panel in await self._request("panels", caller)]

    async def panel_module(self, caller: Caller, id: str) -> str:
        return str(await self._request("panel_module", caller, id=id))

    async def call(
        self, caller: Caller, name: str, arguments: Mapping[str, Any] | None = None
    ) -> Any:
        return await self._request("call", caller, name=name, arguments=arguments)

    async def stream(
        self, caller: Caller, name: str, arguments: Mapping[str, Any] | None = None
    ) -> AsyncGenerator[Any, None]:
        with (
            as_our_errors(),
            closing(
                await self._open("stream", caller, {"name": name, "arguments": arguments})
            ) as call,
        ):
            items = call.items()
            while (item := await self._in_thread(next, items, _END)) is not _END:
                yield item

    @contextmanager
    def delivering(self) -> Iterator[None]:
        with Receipts() as receipts, self.owing(receipts):
            yield

    @contextmanager
    def owing(self, receipts: Receipts) -> Iterator[None]:
        """The block's calls leave their receipts for the caller to give."""
        token = _RECEIPTS.set(receipts)
        try:
            yield
        finally:
            _RECEIPTS.reset(token)

    async def hold(self) -> Call:
        """The service stays up until this call is closed."""
        with as_our_errors():
            return await self._in_thread(self._client.open, "hold", {})

    async def _request(self, method: str, caller: Caller, **params: Any) -> Any:
        """With a receipt in any case, since a cancellation may drop an answer that has come."""
        with as_our_errors(), Receipts() as at_once:
            call = await self._open(method, caller, params, receipt=True)
            with (_RECEIPTS.get() or at_once).holding(call):
                return await self._in_thread(call.finish)

    async def _open(
        self, method: str, caller: Caller, params: Mapping[str, Any], *, receipt: bool = False
    ) -> Call:
        context = {**caller.model_dump(), "directory": str(caller.directory.absolute())}
        opening = partial(self._client.open, receipt=receipt)
        return await self._in_thread(opening, method, {"caller": context, **params})

    async def _in_thread(self, function: Callable[..., T], *arguments: object) -> T:
        return await to_thread.run_sync(
            function, *arguments, abandon_on_cancel=True, limiter=self._threads
        )


@asynccontextmanager
async def connect(home: Home) -> AsyncIterator[RemoteHost]:
    host = RemoteHost(home.client())
    with closing(await host.hold()):
        yield host


@contextmanager
def as_our_errors() -> Iterator[None]:
    try:
        yield
    except ServiceError as error:
        if error.code == client.ANSWER_NEEDED:
            raise AnswerNeeded(Question(**error.data)) from None
        if error.code == client.CONFLICT:
            raise Conflict(str(error), error.data) from None
        kinds = {client.UNREACHABLE: Unreachable, client.BUSY: Busy}
        raise kinds.get(error.code, Refused)(str(error)) from None
