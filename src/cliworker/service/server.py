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
from cliworker.process.tree import adopt_orphans
from cliworker.runtime.recovery import service_died
from cliworker.service.connection import Connection
from cliworker.service.endpoint import Endpoint
from cliworker.service.lifetime import Lifetime
from cliworker.service.logs import log_to

_LAST_WORDS_SECONDS = 0.05


def serve(home: Home, endpoint: Endpoint, on_ready: Callable[[], None]) -> None:
    log_to(Path(home.state))
    try:
        anyio.run(_serve, home, endpoint, on_ready)
    except Exception:
        log().error("the service failed", exc_info=True)
        raise


async def _serve(home: Home, endpoint: Endpoint, on_ready: Callable[[], None]) -> None:
    adopt_orphans()
    listener = await SocketListener.from_socket(endpoint.listener)
    async with Host.open(home) as host, anyio.create_task_group() as tasks:
        lifetime = Lifetime(host)

        async def handle(stream: SocketStream) -> None:
            await Connection(stream, host, endpoint, lifetime).serve()

        tasks.start_soon(listener.serve, handle, tasks)
        tasks.start_soon(lifetime.end_when_idle)
        tasks.start_soon(_end_on_signal, lifetime)
        gc.freeze()  # What was imported lasts as long as we do, and need never be scanned.
        on_ready()
        await lifetime.over.wait()
        await host.runtime.close(service_died)
        await anyio.sleep(_LAST_WORDS_SECONDS)  # Clients that wait on a run get its end.
        tasks.cancel_scope.cancel()


async def _end_on_signal(lifetime: Lifetime) -> None:
    if sys.platform != "win32":
        with anyio.open_signal_receiver(signal.SIGTERM, signal.SIGINT, signal.SIGHUP) as signals:
            async for _ in signals:
                lifetime.over.set()
