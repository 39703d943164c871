"""The routes: the page, each plugin's panel, and the gateway."""

from collections.abc import AsyncGenerator, Awaitable
from contextlib import aclosing
from pathlib import Path
from typing import Any

import anyio
from pydantic import ValidationError
from pydantic_core import to_json
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, Response, StreamingResponse
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from cliworker import limits
from cliworker.extension import HostApi
from cliworker.model.base import Data
from cliworker.model.caller import Caller
from cliworker.model.errors import Refused
from cliworker.model.question import AnswerNeeded
from cliworker.service.wire import describe_error

_HERE = Path(__file__).parent
_SCRIPT, _LINES = "text/javascript", "application/x-ndjson"


class _Call(Data):
    name: str
    arguments: dict[str, Any] | None = None
    answers: list[str] = []
    directory: Path | None = None

    def made_by(self, caller: Caller) -> Caller:
        directory = self.directory or caller.directory
        return Caller(**{**caller.model_dump(), "directory": directory, "answers": self.answers})


def create_app(host: HostApi, caller: Caller, token: str) -> Starlette:
    """A response of the gateway is lines of JSON: any `item`s, then a `result` or an `error`."""

    async def page(request: Request) -> Response:
        return HTMLResponse((_HERE / "index.html").read_text("utf-8").format(token=token))

    async def script(request: Request) -> Response:
        return FileResponse(_HERE / "static" / "host.js", media_type=_SCRIPT)

    async def panels(request: Request) -> Response:
        return await _answer(host.panels(caller))

    async def module(request: Request) -> Response:
        try:
            source = await host.panel_module(caller, request.path_params["id"])
        except Refused as refusal:
            raise HTTPException(404, str(refusal)) from None
        return Response(source, media_type=_SCRIPT)

    async def call(request: Request) -> Response:
        asked = await _read(request)
        return await _answer(host.call(asked.made_by(caller), asked.name, asked.arguments))

    async def stream(request: Request) -> Response:
        asked = await _read(request)
        return _Stream(host.stream(asked.made_by(caller), asked.name, asked.arguments))

    return Starlette(
        routes=[
            Route("/", page),
            Route("/host.js", script),
            Route("/panels", panels, methods=["POST"]),
            Route("/panels/{id:path}", module),
            Route("/call", call, methods=["POST"]),
            Route("/stream", stream, methods=["POST"]),
        ]
    )


async def _read(request: Request) -> _Call:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limits.REQUEST_BYTES:
            limit = limits.REQUEST_BYTES // limits.MIB
            raise HTTPException(413, f"The request is over the limit of {limit} MiB.")
    try:
        return _Call.model_validate_json(body)
    except ValidationError as error:
        raise HTTPException(400, f"This is not a call: {error.errors()[0]['msg']}.") from None


async def _answer(result: Awaitable[object]) -> Response:
    try:
        return Response(_line(result=await result), media_type=_LINES)
    except (Refused, AnswerNeeded) as error:
        return Response(_line(error=describe_error(error)), media_type=_LINES)


class _Stream(StreamingResponse):
    """Ends as soon as the browser leaves, even while it has nothing to send."""

    def __init__(self, items: AsyncGenerator[Any, None]) -> None:
        self._lines = _lines(items)
        super().__init__(self._lines, media_type=_LINES)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def relay() -> None:
            async with aclosing(self._lines):
                await self.stream_response(send)

        async with anyio.create_task_group() as tasks:
            tasks.start_soon(relay)
            await self.listen_for_disconnect(receive)
            tasks.cancel_scope.cancel()


async def _lines(items: AsyncGenerator[Any, None]) -> AsyncGenerator[bytes, None]:
    try:
        async with aclosing(items):
            async for item in items:
                yield _line(item=item)
    except (Refused, AnswerNeeded) as error:
        yield _line(error=describe_error(error))
    else:
        yield _line(result=None)


def _line(**fields: object) -> bytes:
    return to_json(fields) + b"\n"
