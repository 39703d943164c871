"""The task group that runs and processes live in."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

import anyio
from anyio.abc import TaskGroup, TaskStatus

from cliworker.log import log


class Tasks:
    """A fault in one task is logged. In a bare task group it would end every worker."""

    def __init__(self, group: TaskGroup) -> None:
        self._group = group

    def start_soon(self, work: Callable[..., Awaitable[object]], /, *arguments: object) -> None:
        self._group.start_soon(_contained, work, arguments)


async def _contained(work: Callable[..., Awaitable[object]], arguments: tuple[object, ...]) -> None:
    try:
        await work(*arguments)
    except Exception:
        log().error("a background task failed", exc_info=True)


@asynccontextmanager
async def lasting_tasks() -> AsyncIterator[Tasks]:
    """Its tasks end when the block does, and no sooner.

    So a cancelled caller can still end its runs in good order, and gets its own exception back,
    not a group.
    """

    async def hold(*, task_status: TaskStatus[TaskGroup]) -> None:
        async with anyio.create_task_group() as inner:
            inner.cancel_scope.shield = True
            task_status.started(inner)
            await anyio.sleep_forever()

    failure: Exception | None = None
    async with anyio.create_task_group() as outer:
        with anyio.CancelScope(shield=True):
            tasks: TaskGroup = await outer.start(hold)
        try:
            yield Tasks(tasks)
        except Exception as error:
            failure = error
        finally:
            tasks.cancel_scope.cancel()
    if failure is not None:
        raise failure
