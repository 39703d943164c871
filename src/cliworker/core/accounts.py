"""A CLI's own login and logout flows."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Literal

from pydantic import Field

from cliworker.adapter.failure import CliFailure
from cliworker.core.reach import find_cli
from cliworker.host import Host
from cliworker.model.base import Data
from cliworker.model.caller import Caller
from cliworker.model.errors import Refused
from cliworker.runtime.clis import Cli

Action = Literal["login", "logout"]


class Invocation(Data):
    """An interactive program, for whoever has the person's terminal to run."""

    command: list[str]
    environment: dict[str, str] = Field(repr=False)
    directory: str


def invocation(
    cli: Cli, caller: Caller, arguments: tuple[str, ...], directory: object
) -> Invocation:
    environment = cli.environment(caller) | {"PWD": str(directory)}
    try:
        command = [*cli.command(environment), *arguments]
    except CliFailure as failure:
        raise Refused(failure.message) from None
    return Invocation(command=command, environment=environment, directory=str(directory))


def account_flow(host: Host, caller: Caller, name: str, action: Action) -> Invocation:
    """It runs in a folder of ours, so that no project's configuration does."""
    cli = find_cli(host, name)
    arguments = getattr(cli.adapter.program, action, None)
    if arguments is None:
        raise Refused(f"{cli.title} has no {action} command. Set or remove its key instead.")
    (folder := host.parts.state / "login").mkdir(mode=0o700, exist_ok=True)
    return invocation(cli, caller, arguments, folder)


@asynccontextmanager
async def changing_account(host: Host, name: str, action: Action) -> AsyncIterator[None]:
    """Waits until the CLI's workers are idle, and starts none until the block ends."""
    async with host.runtime.pause_cli(name, f"its {action}"):
        try:
            yield
        finally:
            host.probes.forget_catalog(name)
