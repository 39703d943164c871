"""Serving the panels on loopback, until the person stops it."""

import html
import os
import secrets
import socket
import tempfile
import webbrowser
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from threading import Thread

import uvicorn

from cliworker.home import Home
from cliworker.model.caller import Caller
from cliworker.model.errors import Refused
from cliworker.panel.app import create_app
from cliworker.panel.guard import Guard
from cliworker.service.remote import connect


async def serve(
    home: Home, caller: Caller, port: int, announce: Callable[[str], None], *, browse: bool
) -> None:
    async with connect(home) as host:
        if caller.actor != "person" or not await host.panels(caller):
            # Whoever has the address can approve anything.
            raise Refused("Only a person can open the panel. Ask them to run `cliworker panel`.")
        with _listen(port) as listener:
            port, token = listener.getsockname()[1], secrets.token_urlsafe(32)
            url = f"http://127.0.0.1:{port}/?token={token}"
            config = uvicorn.Config(
                Guard(create_app(host, caller, token), port, token),
                lifespan="off",
                ws="none",
                log_level="critical",
                access_log=False,
                server_header=False,
                proxy_headers=False,  # The guard needs the client's real port.
                timeout_graceful_shutdown=0,  # Streams never end by themselves.
            )
            announce(url)
            with _browsing(url, Path(home.state)) if browse else nullcontext():
                await uvicorn.Server(config).serve([listener])


def _listen(port: int) -> socket.socket:
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OverflowError:
        raise Refused(f"There is no port {port}. Give one from 1 to 65535.") from None
    except OSError as error:
        why = os.strerror(error.errno or 0)
        raise Refused(f"Cannot listen on port {port}: {why}. Leave --port out.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


@contextmanager
def _browsing(url: str, private: Path) -> Iterator[None]:
    """By way of a private file, since any user can read a browser's command line."""
    with tempfile.TemporaryDirectory(prefix="panel-", dir=private) as folder:
        (page := Path(folder, "open.html")).touch(mode=0o600)
        page.write_text(f'<meta http-equiv="refresh" content="0; url={html.escape(url)}">')
        # A browser that runs in the terminal returns only when it is closed.
        Thread(target=webbrowser.open, args=[page.as_uri()], daemon=True).start()
        yield
