"""The service's main loop."""

import gc
import signal
import sys
from collections.abc import Callable
from pathlib import Path

import anyio
from anyio.abc import SocketListener, SocketStream

from cliworker.home import Home
from cliworker.host import Host
from cliworker.log import log
from cliworker.model.errors import Refused
from cliworker.process.tree import adopt_orphans
from cliworker.runtime.recovery import service_died
from cliworker.service.connection import Connection
from cliworker.service.endpoint import Endpoint
from cliworker.service.lifetime import Lifetime
from cliworker.service.logs import log_to

_LAST_WORDS_SECONDS = 0.05
_RECEIPT_SECONDS = 5
_ACCEPT_PAUSE_SECONDS = 0.2


def serve(home: Home, endpoint: Endpoint, on_ready: Callable[[], None]) -> None:
    log_to(Path(home.state))
    try:
        anyio.run(_serve, home, endpoint, on_ready)
    except Refused as refusal:
        log().warning("the service cannot start", why=str(refusal))
        raise
    except Exception:
        log().error("the service failed", exc_info=True)
        raise


async def _serve(home: Home, endpoint: Endpoint, on_ready: Callable[[], None]) -> None:
    adopt_orphans()
    listener = await SocketListener.from_socket(endpoint.listener)
    async with Host.open(home) as host, anyio.create_task_group() as tasks:
        lifetime = Lifetime(host)

        async def accept() -> None:
            while True:
                tasks.start_soon(Connection(await _next(listener), host, endpoint, lifetime).serve)

        tasks.start_soon(accept)
        tasks.start_soon(lifetime.end_when_idle)
        tasks.start_soon(_end_on_signal, lifetime)
        gc.freeze()  # What was imported lasts as long as we do, and need never be scanned.
        gc.enable()
        on_ready()
        await lifetime.over.wait()
        await host.runtime.close(service_died)
        await anyio.sleep(_LAST_WORDS_SECONDS)  # Clients that wait on a run get its end.
        with anyio.move_on_after(_RECEIPT_SECONDS):  # Else the next service would tell it again.
            await host.inbox.leases_ended()
        tasks.cancel_scope.cancel()


async def _next(listener: SocketListener) -> SocketStream:
    while True:
        try:
            return await listener.accept()
        except (anyio.BrokenResourceError, OSError):
            # Out of descriptors, most likely. The client waits in the backlog.
            await anyio.sleep(_ACCEPT_PAUSE_SECONDS)


async def _end_on_signal(lifetime: Lifetime) -> None:
    if sys.platform != "win32":
        with anyio.open_signal_receiver(signal.SIGTERM, signal.SIGINT, signal.SIGHUP) as signals:
            async for _ in signals:
                lifetime.over.set()
