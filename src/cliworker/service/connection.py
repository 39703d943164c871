"""Serving one connection: a hello, then one request."""

import json
import os
import secrets
from contextlib import aclosing, nullcontext, suppress
from typing import Any

import anyio
from anyio.abc import SocketAttribute, SocketStream
from anyio.streams.buffered import BufferedByteReceiveStream
from pydantic_core import to_json

from cliworker import __version__, limits
from cliworker.host import Host
from cliworker.log import log
from cliworker.model.caller import Caller
from cliworker.model.errors import WORKERS_DO_NOT_DELEGATE, Refused
from cliworker.model.question import AnswerNeeded
from cliworker.process.peer import identify, inside_worker
from cliworker.runtime.inbox import Lease
from cliworker.runtime.verdict import Stop
from cliworker.service import client
from cliworker.service.endpoint import Endpoint
from cliworker.service.lifetime import Lifetime
from cliworker.service.wire import describe_error
from cliworker.validation import validate

_HOST_CALLS = ("tools", "call_tool", "pre_step", "panels", "panel_module", "call")
_HELLO_BYTES = 4096
_HELLO_SECONDS = 30
_GONE = (anyio.BrokenResourceError, anyio.ClosedResourceError, anyio.IncompleteRead, OSError)


class Connection:
    def __init__(
        self, stream: SocketStream, host: Host, endpoint: Endpoint, lifetime: Lifetime
    ) -> None:
        self._stream = stream
        self._lines = BufferedByteReceiveStream(stream)
        self._host = host
        self._endpoint = endpoint
        self._lifetime = lifetime
        self._in_worker = self._gives_receipt = False
        self._id: object = None

    async def serve(self) -> None:
        async with self._stream:
            try:
                with self._lifetime.connection(), suppress(*_GONE):
                    if await self._greet():
                        await self._serve_request()
            except Exception:
                log().error("connection failed", exc_info=True)

    async def _greet(self) -> bool:
        peer = identify(self._stream.extra(SocketAttribute.raw_socket))
        self._in_worker = peer.pid is not None and inside_worker(peer.pid)
        with anyio.fail_after(_HELLO_SECONDS), suppress(Refused):
            _, hello = await self._receive(_HELLO_BYTES)
            token = str(hello.get("token")).encode(errors="replace")
            may_be_ours = peer.same_user or peer.pid is None  # Windows does not tell.
            if may_be_ours and secrets.compare_digest(token, self._endpoint.token.encode()):
                self._gives_receipt = hello.get("receipt") is True
                retiring = self._lifetime.retires_for(str(hello.get("version")))
                await self._reply({"proof": self._endpoint.proof, "retiring": retiring})
                return not retiring
        return False

    async def _serve_request(self) -> None:
        try:
            with self._lifetime.call():
                method, params = await self._receive(limits.REQUEST_BYTES)
        except Refused as refusal:
            await self._fail(client.REFUSED, str(refusal))
            return
        with self._host.inbox.lease() if self._gives_receipt else nullcontext(Lease()) as lease:
            async with anyio.create_task_group() as tasks:
                tasks.start_soon(self._await_last_word, tasks.cancel_scope, lease)
                with suppress(*_GONE):
                    if await self._answer(method, params, lease) and lease.conversations:
                        return  # The task group waits for the receipt.
                tasks.cancel_scope.cancel()

    async def _await_last_word(self, scope: anyio.CancelScope, lease: Lease) -> None:
        """A receipt, or the connection's end. Either ends the call."""
        with suppress(Refused, *_GONE):
            method, _ = await self._receive(_HELLO_BYTES)
            lease.has_arrived |= method == client.RECEIPT
        scope.cancel()

    async def _answer(self, method: str, params: dict[str, Any], lease: Lease) -> bool:
        """Whether it was a result."""
        try:
            await self._reply(await self._dispatch(method, params))
        except (Refused, AnswerNeeded) as error:
            lease.has_arrived = isinstance(error, AnswerNeeded)  # The question is the news.
            await self._fail(**describe_error(error))
        except (TypeError, ValueError) as error:  # Unknown parameters, or a result that is no JSON.
            await self._fail(client.REFUSED, f"{method} failed: {error}")
        else:
            return True
        return False

    async def _dispatch(self, method: str, params: dict[str, Any]) -> object:
        if method == "hold":
            await anyio.sleep_forever()
        if method == "status":
            return self._status()
        caller = self._caller(params.pop("caller", None))
        if method == "stop":
            return await self._stop(caller, force=params.get("force") is True)
        if method == "stream":
            async with aclosing(self._host.stream(caller, **params)) as items:
                async for item in items:
                    await self._send({"method": "item", "params": {"item": item}})
            return None
        if method not in _HOST_CALLS:
            raise Refused(f"The service has no method {method!r}.")
        with self._lifetime.call():
            return await getattr(self._host, method)(caller, **params)

    def _caller(self, context: object) -> Caller:
        caller = validate(Caller, context, ("caller",))
        if self._in_worker or caller.environment.get(client.WORKER_MARKER):
            caller.actor = "worker"
        return caller

    def _status(self) -> dict[str, object]:
        return {
            "running": True,
            "pid": os.getpid(),
            "version": __version__,
            "active": len(self._host.runtime.active()),
            "warm": len(self._host.parts.warm),
        }

    async def _stop(self, caller: Caller, *, force: bool) -> dict[str, object]:
        runtime = self._host.runtime
        if caller.actor == "worker":
            raise Refused(WORKERS_DO_NOT_DELEGATE)
        if runtime.busy and not (force and caller.actor == "person"):
            names = ", ".join(sorted({run.worker for run in runtime.active()})) or "a held worker"
            raise Refused(f"Still active: {names}. Wait, or have a person stop it with --force.")
        with anyio.CancelScope(shield=True):
            await runtime.close(lambda run: Stop("The service was stopped by hand."))
            self._lifetime.over.set()
        return self._status()

    async def _receive(self, most: int) -> tuple[str, dict[str, Any]]:
        try:
            message = json.loads(await self._lines.receive_until(b"\n", most))
            self._id = message.get("id")
            return str(message["method"]), dict(message.get("params") or {})
        except anyio.DelimiterNotFound:
            raise Refused(f"The request is over the limit of {most // limits.MIB} MiB.") from None
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
            raise Refused("The request is not JSON-RPC.") from None

    async def _reply(self, result: object) -> None:
        await self._send({"id": self._id, "result": result})

    async def _fail(self, code: int, message: str, data: object = None) -> None:
        message = message.encode(errors="replace").decode()
        await self._send(
            {"id": self._id, "error": {"code": code, "message": message, "data": data}}
        )

    async def _send(self, message: dict[str, object]) -> None:
        await self._stream.send(to_json({"jsonrpc": "2.0", **message}) + b"\n")
