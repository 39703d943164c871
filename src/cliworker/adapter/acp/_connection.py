"""A running agent: the handshake, and the requests that open a session."""

from collections.abc import AsyncIterator
from contextlib import suppress
from datetime import datetime
from functools import cache
from importlib.metadata import version
from pathlib import Path

from cliworker.adapter.acp._errors import failure_of
from cliworker.adapter.channel import Message
from cliworker.adapter.failure import CliFailure
from cliworker.adapter.jsonrpc import METHOD_NOT_FOUND, RpcError, RpcPeer
from cliworker.model.account import NativeSession

_PROTOCOL = 1
_MOST_PAGES = 100


class Connection:
    def __init__(self, peer: RpcPeer, directory: Path) -> None:
        self.peer = peer
        self.greeting: Message = {}
        """The reply to `initialize`."""
        self._directory = directory

    async def call(self, method: str, params: Message) -> Message:
        try:
            result = await self.peer.request(method, params)
        except RpcError as error:
            if error.code == METHOD_NOT_FOUND:
                raise CliFailure("protocol", f"The agent does not know {method}.") from error
            raise failure_of(error) from error
        if result is not None and not isinstance(result, dict):
            raise CliFailure("protocol", f"The agent's reply to {method} is not an object.")
        return result or {}

    async def initialize(self, capabilities: Message) -> None:
        params = {"protocolVersion": _PROTOCOL, "clientInfo": _client()}
        self.greeting = await self.call("initialize", params | {"clientCapabilities": capabilities})
        if (spoken := self.greeting.get("protocolVersion")) != _PROTOCOL:
            raise CliFailure("protocol", f"The agent speaks ACP {spoken}, not {_PROTOCOL}.")

    def offers(self, *path: str) -> bool:
        """Whether it advertises a capability, which may be `true` or an empty object."""
        found = self.greeting.get("agentCapabilities")
        for key in path:
            found = found.get(key) if isinstance(found, dict) else None
        return found is not None and found is not False

    async def new(self, params: Message) -> Message:
        return await self.call("session/new", self._place() | params)

    async def resume(self, id: str, params: Message) -> Message:
        if self.offers("sessionCapabilities", "resume"):
            return await self._reopen("resume", id, params)
        return await self.load(id, params)

    async def load(self, id: str, params: Message) -> Message:
        if not self.offers("loadSession"):
            raise CliFailure("session-lost", "The agent cannot load an earlier session.")
        return await self._reopen("load", id, params)

    async def fork(self, id: str, params: Message) -> Message:
        if not self.offers("sessionCapabilities", "fork"):
            raise CliFailure("cli-error", "The agent cannot fork a session.")
        return await self._reopen("fork", id, params)

    async def sessions(self) -> list[NativeSession]:
        if not self.offers("sessionCapabilities", "list"):
            raise CliFailure("cli-error", "The agent cannot list its sessions.")
        here = self._directory.resolve()
        found = {
            entry["sessionId"]: _native(entry)
            async for entry in self._listed()
            if Path(entry.get("cwd") or here).resolve() == here
        }
        return list(found.values())

    async def _listed(self) -> AsyncIterator[Message]:
        params = {"cwd": str(self._directory)}
        for _ in range(_MOST_PAGES):
            page = await self.call("session/list", params)
            for entry in page["sessions"]:
                yield entry
            if not page.get("nextCursor"):
                return
            params["cursor"] = page["nextCursor"]
        raise CliFailure("protocol", f"The agent lists more than {_MOST_PAGES} pages of sessions.")

    async def _reopen(self, how: str, id: str, params: Message) -> Message:
        try:
            return await self.call(f"session/{how}", self._place() | params | {"sessionId": id})
        except CliFailure as failure:
            # No two agents use the same code for a session that they do not know.
            if failure.reason != "cli-error" or failure.retryable:
                raise
            message = f"The agent could not {how} session {id}: {failure.message}"
            raise CliFailure("session-lost", message) from failure

    def _place(self) -> Message:
        return {"cwd": str(self._directory), "mcpServers": []}


@cache
def _client() -> Message:
    return {"name": "cliworker", "version": version("cliworker")}


def _native(entry: Message) -> NativeSession:
    session = NativeSession(id=entry["sessionId"], title=entry.get("title") or "")
    with suppress(TypeError, ValueError):
        session.updated_at = datetime.fromisoformat(entry.get("updatedAt", "")).timestamp()
    return session
