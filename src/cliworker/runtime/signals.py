"""Wake-ups for whoever waits on a change. They carry no data, so a slow reader costs nothing."""

from collections.abc import Hashable
from weakref import WeakValueDictionary

import anyio

STATES = "states"
"""Any worker, run, question or notice has changed. A worker's id signals its own new events too."""


class Signals:
    def __init__(self) -> None:
        self._events: WeakValueDictionary[Hashable, _Wakeup] = WeakValueDictionary()

    def next(self, topic: Hashable = STATES) -> "_Wakeup":
        """Take this before looking at the state, and wait on it after, so nothing is missed."""
        return self._events.setdefault(topic, _Wakeup())

    def fire(self, *topics: Hashable) -> None:
        for topic in topics:
            if wakeup := self._events.pop(topic, None):
                wakeup.event.set()


class _Wakeup:
    def __init__(self) -> None:
        self.event = anyio.Event()

    async def wait(self) -> None:
        await self.event.wait()
