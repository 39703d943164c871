"""The notice command: the person's own program, told of each run that ends or waits on them."""

import json
import os
from collections.abc import Mapping

import anyio

from cliworker.log import log
from cliworker.model.run import Run
from cliworker.runtime.checks import run_bounded
from cliworker.runtime.parts import Parts
from cliworker.runtime.secrets import Redactor
from cliworker.runtime.signals import STATES
from cliworker.store.api import StoreError

_SECONDS = 15
_AT_ONCE = 4


class Notifier:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._turns = anyio.CapacityLimiter(_AT_ONCE)
        self.unsent = 0
        """While there are any, the service stays up."""

    def tell(self, run: Run, environment: Mapping[str, str]) -> None:
        if command := self._parts.config.last_good().notice_command:
            self.unsent += 1
            argv = [os.path.expanduser(command[0]), *command[1:]]
            self._parts.tasks.start_soon(self._send, argv, run.model_copy(deep=True), environment)

    async def _send(self, argv: list[str], run: Run, environment: Mapping[str, str]) -> None:
        parts = self._parts
        try:
            async with self._turns:
                code, output = await run_bounded(
                    argv, parts.state, environment, _SECONDS, parts.trees, self._notice(run)
                )
            if code != 0:
                said = Redactor(environment)(output)[-500:]
                log().warning("the notice command failed", exit_code=code, output=said)
        except (OSError, ValueError, StoreError) as error:
            log().warning("the notice command could not be run", error=str(error))
        finally:
            self.unsent -= 1
            parts.signals.fire(STATES)

    def _notice(self, run: Run) -> bytes:
        state = f"{run.state} ({run.reason})" if run.reason else run.state
        notice = {
            "text": f"{run.worker} run {run.run}: {state}",
            "project": str(self._parts.store.workers.get(run.worker_id).project),
            **run.result().model_dump(mode="json"),
        }
        return json.dumps(notice).encode() + b"\n"
