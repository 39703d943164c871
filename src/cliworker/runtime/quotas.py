"""The last that each account reported of its usage windows."""

import time
from contextlib import suppress

from cliworker.model.account import Quota
from cliworker.model.base import Data
from cliworker.store.api import Store, StoreError


class Reading(Data):
    quota: Quota
    account: str | None
    at: float


class Quotas:
    def __init__(self, store: Store) -> None:
        self._readings = store.records("quota", Reading)

    def note(self, cli: str, account: str | None, quota: Quota) -> None:
        with suppress(StoreError, ValueError):  # The next turn reports again.
            self._readings.put(cli, Reading(quota=quota, account=account, at=time.time()))

    def of(self, cli: str, account: str | None) -> Reading | None:
        """Another account's reading says nothing about this one."""
        reading = self._readings.get(cli)
        return _unexpired(reading) if reading and reading.account == account else None

    def all(self) -> dict[str, Reading]:
        return {cli: _unexpired(reading) for cli, reading in self._readings.all().items()}


def _unexpired(reading: Reading) -> Reading:
    quota, now = reading.quota, time.time()
    quota.windows, reported = (
        [w for w in quota.windows if (w.resets_at or now) >= now],
        quota.windows,
    )
    if len(quota.windows) < len(reported):
        quota.on_credits &= any(window.used_percent >= 100 for window in quota.windows)
    return reading
