"""Other machines, and calling the cliworker on one."""

import os
from collections.abc import AsyncGenerator, Callable
from typing import Any, TypeVar

import anyio
from anyio import to_thread

from cliworker.config.schema import HostConfig
from cliworker.host import Host
from cliworker.model.caller import Caller
from cliworker.model.errors import Refused
from cliworker.runtime.clis import inherited_environment
from cliworker.service.remote import as_our_errors
from cliworker.service.ssh import Tunnel
from cliworker.text import suggestion

T = TypeVar("T")


class Place(HostConfig):
    name: str
    address: str
    directory: str


def find_place(host: Host, given: str) -> Place:
    """`NAME` or `NAME:DIRECTORY`. With a directory, a name that ssh knows needs no table."""
    name, _, directory = given.partition(":")
    tables = host.config.current().host
    table = tables.get(name) or HostConfig()
    if not (name and (directory := directory or table.directory or "")):
        raise Refused(
            f"No directory is known on {name!r}.{suggestion(name, list(tables))} Give "
            f"--host {name}:DIRECTORY, or set host.{name}.directory in the config."
        )
    ssh = [os.path.expanduser(word) for word in table.ssh]
    address = table.address or name
    return Place(name=name, address=address, directory=directory, ssh=ssh, command=table.command)


class FarHost:
    """The service there, as this one calls it on a caller's behalf. Close it afterwards."""

    def __init__(
        self, place: Place, caller: Caller, on_drop: Callable[[str], object] = lambda message: None
    ) -> None:
        unattended = [*place.ssh, "-oBatchMode=yes"]  # The service has no terminal for a password.
        settings = place.model_dump() | {"ssh": unattended}
        self._tunnel = Tunnel(settings, inherited_environment(caller), on_drop)
        self.close = self._tunnel.close

    @property
    def was_reached(self) -> bool:
        return self._tunnel.was_reached

    async def call(self, caller: Caller, name: str, /, **arguments: Any) -> Any:
        return await _in_thread(self._tunnel.request, "call", _params(caller, name, arguments))

    async def stream(
        self, caller: Caller, name: str, /, **arguments: Any
    ) -> AsyncGenerator[Any, None]:
        items = self._tunnel.stream(_params(caller, name, arguments))
        while item := await _in_thread(next, items, None):
            yield item


def _params(caller: Caller, name: str, arguments: dict[str, Any]) -> dict[str, Any]:
    context = caller.model_dump(exclude={"directory", "environment"})
    return {"caller": context, "name": name, "arguments": arguments}


async def _in_thread(function: Callable[..., T], *arguments: object) -> T:
    own = anyio.CapacityLimiter(1)  # It may wait for hours, so it takes none of the shared threads.
    with as_our_errors():
        return await to_thread.run_sync(function, *arguments, abandon_on_cancel=True, limiter=own)
