"""Asking before a run uses the last of a usage window, or paid credits."""

import time
from collections.abc import Iterable
from contextlib import suppress

from cliworker.adapter.failure import CliFailure
from cliworker.host import Host
from cliworker.model.account import Quota, Window
from cliworker.model.base import Data
from cliworker.model.caller import Caller
from cliworker.runtime.clis import Cli
from cliworker.runtime.verdict import local_time
from cliworker.store.records import Records

_FRESH_SECONDS = 60
_UNKNOWN_RESET_SECONDS = 60 * 60


class _Agreement(Data):
    until: float


async def read_quota(host: Host, caller: Caller, cli: Cli) -> Quota | None:
    """A reading of the last minute, else a new one, else the last that the CLI reported."""
    if not cli.adapter.capabilities.quota:
        return None
    quotas, account = host.parts.quotas, cli.account(cli.environment(caller))
    reading = quotas.of(cli.name, account)
    if reading is None or reading.at < time.time() - _FRESH_SECONDS:
        with suppress(CliFailure):  # The run itself will say what is wrong with the CLI.
            if quota := await host.probes.ask(cli, caller, cli.adapter.quota):
                quotas.note(cli.name, account, quota)
                reading = quotas.of(cli.name, account)
    return reading.quota if reading else None


async def pass_gate(host: Host, caller: Caller, cli: Cli, *, knows_of_limit: bool = False) -> bool:
    """Whether the run may spend credits.

    `knows_of_limit`: a person resumes a run that hit the limit, which is agreement enough to that.
    """
    quota = await read_quota(host, caller, cli)
    if quota is None:
        return False
    full = {} if knows_of_limit else _unagreed(host, caller, cli, quota)
    if full:
        _ask(host, caller, f"Start {cli.title} near its usage limit?", _describe(full.values()))
    if quota.on_credits:
        balance = "" if quota.credits is None else f" The balance is {quota.credits:g}."
        detail = f"Its plan is used up, so this run would be paid for with credits.{balance}"
        _ask(host, caller, f"Let {cli.title} spend paid credits on this run?", detail)
    for key, window in full.items():
        until = window.resets_at or time.time() + _UNKNOWN_RESET_SECONDS
        _agreements(host).put(key, _Agreement(until=until))
    return quota.on_credits


def _unagreed(host: Host, caller: Caller, cli: Cli, quota: Quota) -> dict[str, Window]:
    """The nearly full windows that nobody has agreed to use, by the key of their agreement."""
    account, threshold = cli.account(cli.environment(caller)), host.config.current().quota_threshold
    agreed = {key for key, each in _agreements(host).all().items() if each.until > time.time()}
    return {
        key: window
        for window in quota.windows
        if window.used_percent >= threshold
        and (key := f"{cli.name}\n{account}\n{window.name}") not in agreed
    }


def _agreements(host: Host) -> Records[_Agreement]:
    return host.store.records("quota-agreement", _Agreement)


def _describe(windows: Iterable[Window]) -> str:
    return " ".join(
        f"The {window.name} window is {window.used_percent:.0f}% used"
        + (f", and resets at {local_time(window.resets_at)}." if window.resets_at else ".")
        for window in windows
    )


def _ask(host: Host, caller: Caller, title: str, detail: str) -> None:
    unasked = f"{detail} Nothing was started: only a person can agree, in a terminal or the panel."
    host.questions.consent(caller, "quota", title, detail=detail, unasked=unasked)
