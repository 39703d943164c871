"""Asking before a run uses the last of a usage window, or paid credits."""

import time
from contextlib import suppress

from cliworker.adapter.failure import CliFailure
from cliworker.host import Host
from cliworker.model.account import Quota, Window
from cliworker.model.base import Data
from cliworker.model.caller import Caller
from cliworker.runtime.clis import Cli
from cliworker.runtime.verdict import local_time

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


async def pass_gate(host: Host, caller: Caller, cli: Cli, *, knows_of_limit: bool = False) -> None:
    """`knows_of_limit`: a person resumes a run that hit the limit, which is agreement enough."""
    quota = await read_quota(host, caller, cli)
    if quota is None:
        return
    agreements = host.store.records("quota-agreement", _Agreement)
    account, now = cli.account(cli.environment(caller)), time.time()
    threshold = host.config.current().quota_threshold
    full = {
        key: window
        for window in quota.windows
        if window.used_percent >= threshold and not knows_of_limit
        if (agreements.get(key := f"{cli.name}\n{account}\n{window.name}") or _NEVER).until < now
    }
    if full:
        _ask(
            host, caller, f"Start {cli.title} near its usage limit?", describe(list(full.values()))
        )
    if quota.on_credits:
        balance = "" if quota.credits is None else f" The balance is {quota.credits:g}."
        detail = f"Its plan is used up, so this run would be paid for with credits.{balance}"
        _ask(host, caller, f"Let {cli.title} spend paid credits on this run?", detail)
    for key, window in full.items():
        agreements.put(key, _Agreement(until=window.resets_at or now + _UNKNOWN_RESET_SECONDS))


def describe(windows: list[Window]) -> str:
    return " ".join(
        f"The {window.name} window is {window.used_percent:.0f}% used"
        + (f", and resets at {local_time(window.resets_at)}." if window.resets_at else ".")
        for window in windows
    )


def _ask(host: Host, caller: Caller, title: str, detail: str) -> None:
    unasked = f"{detail} Nothing was started: only a person can agree, in a terminal or the panel."
    host.questions.consent(caller, "quota", title, detail=detail, unasked=unasked)


_NEVER = _Agreement.model_construct(until=0)
