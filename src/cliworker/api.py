"""What harness authors and plugin authors import, as `cliworker.NAME`."""

import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from cliworker.extension import HostApi, Job, Method, Panel, Tool, ToolReply
from cliworker.home import Home
from cliworker.hookspec import hookimpl
from cliworker.model.caller import Caller
from cliworker.model.errors import Refused
from cliworker.model.question import AnswerNeeded, Question

__all__ = [
    "AnswerNeeded",
    "Caller",
    "HostApi",
    "Job",
    "Method",
    "Panel",
    "Question",
    "Refused",
    "Tool",
    "ToolReply",
    "hookimpl",
    "open_host",
]


@asynccontextmanager
async def open_host(home: str | os.PathLike[str] | None = None) -> AsyncIterator[HostApi]:
    """Reach the user's service, whose workers outlive this process.

    With `home`, run a host of your own in this process instead. It keeps its config and state in
    that folder and holds the folder's lock; its workers end with it.
    """
    if home is None:
        from cliworker.service.remote import connect

        async with connect(Home.find()) as remote:
            yield remote
    else:
        from cliworker.service.embedded import embed

        async with embed(os.fspath(home)) as host:
            yield host
