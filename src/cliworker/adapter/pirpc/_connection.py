"""Commands and their responses."""

import itertools
import re
from collections.abc import Callable
from typing import Any

from cliworker.adapter.channel import Channel, Message, Promise
from cliworker.adapter.failure import CliFailure, classify
from cliworker.adapter.launch import Launch
from cliworker.adapter.process import Process

NO_LOGIN = re.compile(r"No (models? (available|selected)|API key found)", re.IGNORECASE)


class Connection:
    """Whatever is no response goes to `on_event`."""

    def __init__(
        self,
        launch: Launch,
        process: Process,
        on_event: Callable[[Message], None] = lambda _: None,
    ) -> None:
        self._on_event = on_event
        self._ids = itertools.count(1)
        self._asked: dict[str, Promise[Any]] = {}
        self.channel = Channel(launch, process, self._receive)

    async def command(self, type: str, **fields: object) -> Message:
        """The response's data, or a `CliFailure`."""
        id = str(next(self._ids))
        response = self._asked[id] = self.channel.promise()
        try:
            await self.channel.send({"id": id, "type": type, **fields})
            return await response.wait() or {}
        finally:
            del self._asked[id]

    def _receive(self, message: Message) -> None:
        if message.get("type") != "response":
            self._on_event(message)
            return
        response = self._asked.get(message.get("id", ""))
        if message.get("success") is True:
            if response:
                response.keep(message.get("data"))
            return
        said = str(message.get("error"))
        failure = CliFailure("needs-login", said) if NO_LOGIN.search(said) else classify(said)
        # OMP refuses an unknown command with no id, and may fail a prompt that it has accepted.
        if response is None or response.settled:
            raise failure
        response.fail(failure)
