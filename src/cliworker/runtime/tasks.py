"""The task group that runs and processes live in."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import anyio
from anyio.abc import TaskGroup, TaskStatus


@asynccontextmanager
async def lasting_tasks() -> AsyncIterator[TaskGroup]:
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
            yield tasks
        except Exception as error:
            failure = error
        finally:
            tasks.cancel_scope.cancel()
    if failure is not None:
        raise failure
