"""`zcode app-server`, used only for what the one-shot mode lacks: listing and changing models."""

from typing import Any, Self

import anyio

from cliworker.adapter import Launch, Message, RpcError, RpcPeer

_EXIT_SECONDS = 5


class AppServer(RpcPeer):
    @classmethod
    async def start(cls, launch: Launch) -> Self:
        process = await launch.spawn("app-server")
        return cls(launch, process, lambda method, params: None, _answer)

    async def leave(self, session: str) -> None:
        """Let go of the session, so that another process can open it."""
        await self.request("session/close", {"sessionId": session})
        await self.channel.process.close_stdin()
        with anyio.move_on_after(_EXIT_SECONDS):
            await self.channel.process.wait()

    async def _send(self, message: Message) -> None:
        # It is JSON-RPC in all but name, and rejects the `jsonrpc` key.
        await self.channel.send(message)


async def _answer(method: str, params: Message) -> Any:
    if method == "session/requestRuntimePreferences":
        return {"nativeSearchEnhancementsEnabled": False}
    raise RpcError.unknown(method)
