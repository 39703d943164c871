"""The HTTP server inside `opencode acp`, which knows more about a message than ACP tells."""

import base64
import json
import secrets
import socket
from contextlib import closing
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode

from anyio import to_thread

from cliworker.adapter import CliFailure

_HOST = "127.0.0.1"
_USER = "opencode"
_SECONDS = 30


class Server:
    def __init__(self, directory: Path) -> None:
        self._directory = directory
        self._password = secrets.token_urlsafe()  # Without one it serves anyone.
        # It would not say which port it chose. Should this one be taken first, it exits.
        with socket.create_server((_HOST, 0)) as free:
            self._port: int = free.getsockname()[1]

    def arguments(self) -> list[str]:
        return ["--hostname", _HOST, "--port", str(self._port)]

    def variables(self) -> dict[str, str]:
        return {"OPENCODE_SERVER_USERNAME": _USER, "OPENCODE_SERVER_PASSWORD": self._password}

    async def finish_reason(self, session: str) -> str | None:
        query = urlencode({"limit": 1, "directory": self._directory})
        path = f"/session/{quote(session, safe='')}/message?{query}"
        latest = await to_thread.run_sync(self._get, path, abandon_on_cancel=True)
        return next((message["info"].get("finish") for message in latest), None)

    def _get(self, path: str) -> Any:
        from http.client import HTTPConnection

        login = base64.b64encode(f"{_USER}:{self._password}".encode()).decode()
        with closing(HTTPConnection(_HOST, self._port, timeout=_SECONDS)) as connection:
            connection.request("GET", path, headers={"Authorization": f"Basic {login}"})
            response = connection.getresponse()
            if response.status != 200:
                message = f"OpenCode would not say how its reply ended (HTTP {response.status})."
                raise CliFailure("protocol", message)
            return json.load(response)
