"""Giving a new worker a private copy of its directory."""

import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import anyio
from anyio import to_thread

from cliworker.host import Host
from cliworker.model.caller import Caller
from cliworker.model.errors import Refused
from cliworker.model.question import Field, Form, Option
from cliworker.model.worker import Copy
from cliworker.workspace.setup import suggest_setup


def offer_setup(host: Host, caller: Caller, directory: Path) -> str | None:
    """The setup command to save, if the person was just asked; empty if they want none."""
    config = host.config.current()
    if config.for_project(caller.project).setup is not None or not (caller.can_ask and config.ask):
        return None
    if (command := suggest_setup(directory)) is None:
        return None
    options = [Option(value="yes", label="Yes, in every copy"), Option(value="no", label="No")]
    form = Form(
        kind="consent",
        title="A copy has no installed packages. Prepare it with this command?",
        detail=command,
        fields=[Field(id="setup", label="Run it?", options=options)],
    )
    answer = host.questions.require(caller, f"setup {command}", form)
    return command if answer["setup"] == "yes" else ""


@asynccontextmanager
async def new_copy(host: Host, caller: Caller, original: Path) -> AsyncIterator[tuple[Copy, Path]]:
    """The copy and where to work in it. It is dropped if the block fails: nobody has used it."""
    workspaces, name = host.parts.workspaces, secrets.token_hex(6)
    try:
        directory = await to_thread.run_sync(workspaces.isolate, original, name, caller.environment)
        yield Copy(name=name, original=original), directory
    except BaseException:
        with anyio.CancelScope(shield=True), suppress(Refused):
            await to_thread.run_sync(workspaces.discard, name)
        raise
