"""A running Claude Code: messages, and control requests in both directions."""

import itertools
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Self

import anyio

from cliworker.adapter import Channel, CliFailure, Launch, Message, Process, Promise

OnMessage = Callable[[Message], None]
OnPermission = Callable[[Message], Awaitable[Message]]

_TRANSPORT = (
    "--print",
    "--verbose",
    "--input-format=stream-json",
    "--output-format=stream-json",
    "--include-partial-messages",
    "--permission-prompt-tool=stdio",
)


class Stream:
    def __init__(
        self,
        launch: Launch,
        process: Process,
        on_message: OnMessage,
        on_permission: OnPermission | None,
    ) -> None:
        self._launch = launch
        self._on_message = on_message
        self._on_permission = on_permission
        self._ids = map(str, itertools.count(1))
        self._asked: dict[str, Promise[Message]] = {}
        self._answering: dict[str, anyio.CancelScope] = {}
        self.channel = Channel(launch, process, self._receive)

    @classmethod
    async def start(
        cls,
        launch: Launch,
        arguments: Sequence[str],
        environment: Mapping[str, str],
        on_message: OnMessage = lambda message: None,
        on_permission: OnPermission | None = None,
    ) -> Self:
        process = await launch.spawn(*_TRANSPORT, *arguments, environment=environment)
        return cls(launch, process, on_message, on_permission)

    async def control(self, subtype: str, **fields: object) -> Message:
        id = next(self._ids)
        reply: Promise[Message] = self.channel.promise()
        self._asked[id] = reply
        request = {"subtype": subtype, **fields}
        await self.channel.send({"type": "control_request", "request_id": id, "request": request})
        return await reply.wait()

    def _receive(self, message: Message) -> None:
        match message.get("type"):
            case "control_response":
                self._settle(message["response"])
            case "control_request":
                id = message["request_id"]
                self._answering[id] = self._launch.start_soon(self._answer, id, message["request"])
            case "control_cancel_request":
                if scope := self._answering.pop(message["request_id"], None):
                    scope.cancel()
            case _:
                self._on_message(message)

    def _settle(self, response: Message) -> None:
        if (reply := self._asked.pop(response["request_id"], None)) is None:
            return
        if response["subtype"] == "success":
            reply.keep(response.get("response") or {})
        else:
            reply.fail(CliFailure("cli-error", str(response.get("error"))))

    async def _answer(self, id: str, request: Message) -> None:
        kind = request.get("subtype")
        answer: Message = {"subtype": "error", "error": f"cliworker does not support {kind}"}
        if kind == "can_use_tool" and self._on_permission:
            answer = {"subtype": "success", "response": await self._on_permission(request)}
        self._answering.pop(id, None)
        await self.channel.send(
            {"type": "control_response", "response": {"request_id": id, **answer}}
        )
