"""`mimo serve`, on loopback and behind a password that only we know."""

import json
import re
import secrets
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, NoReturn

import anyio

from cliworker.adapter import CliFailure, Launch, Message, Process, Promise, classify, locks
from cliworker.adapter.sse import event_data
from cliworker_mimo._environment import folder

if TYPE_CHECKING:
    import httpx

_LISTENING = re.compile(r"server listening on (http://127\.0\.0\.1:[0-9]+)")
_USER = "mimocode"


class NotFound(CliFailure):
    pass


class Server:
    _client: "httpx.AsyncClient"
    _process: Process

    def __init__(self, launch: Launch) -> None:
        self._launch = launch
        self.gate_loaded = anyio.Event()

    async def start(self, environment: Mapping[str, str]) -> None:
        locks.leave_none_behind(self._launch, folder(environment, "state"))
        password = secrets.token_urlsafe(32)
        login = {"MIMOCODE_SERVER_USERNAME": _USER, "MIMOCODE_SERVER_PASSWORD": password}
        arguments = ("serve", "--hostname", "127.0.0.1", "--port", "0")
        self._process = await self._launch.spawn(*arguments, environment={**environment, **login})
        address: Promise[str] = Promise()
        self._launch.start_soon(self._read, address)

        import httpx

        # No proxy may see it, and plain HTTP needs no certificates loaded.
        self._client = httpx.AsyncClient(
            base_url=await address.wait(),
            auth=(_USER, password),
            timeout=None,
            trust_env=False,
            verify=False,
        )
        self._launch.start_soon(self._close_with_launch)

    async def get(self, path: str, **query: str) -> Any:
        return await self._request("GET", path, params=query)

    async def post(self, path: str, body: Message | None = None) -> Any:
        content = json.dumps(body or {})
        headers = {"content-type": "application/json"}
        return await self._request("POST", path, content=content, headers=headers)

    async def listen(self, on_event: Callable[[Message], None]) -> None:
        """Returns once no event can be missed."""
        connected = anyio.Event()
        self._launch.start_soon(self._relay, on_event, connected)
        await connected.wait()

    async def _request(self, method: str, path: str, **options: Any) -> Any:
        import httpx

        try:
            response = await self._client.request(method, path, **options)
        except httpx.TransportError:
            await self._crashed()
        if response.is_success:
            return response.json() if response.content else None
        said = f"MiMo answered {path} with HTTP {response.status_code}: {response.text[:2000]}"
        raise NotFound("cli-error", said) if response.status_code == 404 else classify(said)

    async def _relay(self, on_event: Callable[[Message], None], connected: anyio.Event) -> None:
        import httpx

        try:
            async with self._client.stream("GET", "/event") as response:
                async for data in event_data(response.aiter_text()):
                    connected.set()
                    on_event(json.loads(data))
        except httpx.TransportError:
            pass
        await self._crashed()

    async def _read(self, address: Promise[str]) -> None:
        async for lines in self._process.lines():
            for line in lines:
                if found := _LISTENING.search(line):
                    address.keep(found[1])
                elif line.strip() == "cliworker-gate":
                    self.gate_loaded.set()
                else:
                    self._launch.report.noise(line + "\n")
        await self._crashed()

    async def _crashed(self) -> NoReturn:
        raise await self._process.crash()

    async def _close_with_launch(self) -> None:
        try:
            await anyio.sleep_forever()
        finally:
            with anyio.CancelScope(shield=True):
                await self._client.aclose()
