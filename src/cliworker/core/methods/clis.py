"""CLIs: their health, models and accounts."""

import shutil
import time
from collections.abc import AsyncGenerator
from typing import Any

import anyio

from cliworker import __version__
from cliworker.adapter.failure import CliFailure
from cliworker.core import doctor
from cliworker.core.accounts import Action, account_flow, changing_account
from cliworker.core.doctor import Health
from cliworker.core.reach import find_cli
from cliworker.core.trial import Trial, try_live
from cliworker.extension import Method
from cliworker.host import Host
from cliworker.model.account import Catalog
from cliworker.model.caller import Caller
from cliworker.model.errors import Refused
from cliworker.runtime.trees import name_survivors


async def _list(host: Host, caller: Caller) -> list[Health]:
    """At once, without starting any CLI."""
    return [doctor.glance(host, caller, name) for name in doctor.cli_names(host)]


async def _doctor(host: Host, caller: Caller, clis: tuple[str, ...] = ()) -> dict[str, Any]:
    known = doctor.cli_names(host)
    for name in set(clis).difference(known):
        host.clis.get(name)
    await host.tools(caller)  # A plugin may fail only when its hooks are called.
    await host.panels(caller)
    return {
        "version": __version__,
        "config": host.home.config,
        "state": host.home.state,
        "clis": await doctor.examine(host, caller, list(clis) or known),
        "plugins": [{"plugin": k, "message": v} for k, v in host.plugins.problems.items()],
        "problems": _problems(host, caller),
    }


def _problems(host: Host, caller: Caller) -> list[str]:
    problems = [host.config.problem()]
    if not shutil.which("git", path=caller.environment.get("PATH")):
        problems.append("git is not on PATH, so changes cannot be measured. Install git.")
    problems += (
        f"{name_survivors([survivor])} could not be ended, and keeps {directory} locked. End it."
        for survivor, directory in host.parts.trees.survivors.items()
    )
    return [problem for problem in problems if problem]


async def _try_live(
    host: Host, caller: Caller, clis: list[str], yes: bool = False
) -> dict[str, Trial]:
    if not yes:
        title = f"Run two tiny real turns on {', '.join(clis)}?"
        detail = "They use each account's quota or credit."
        unasked = f"--live runs real turns. {detail} Agree in a terminal, or give --yes."
        host.questions.consent(caller, "live", title, detail=detail, unasked=unasked)
    trials: dict[str, Trial] = {}

    async def attempt(name: str) -> None:
        trials[name] = await try_live(host, caller, name)

    async with anyio.create_task_group() as attempts:
        for name in [find_cli(host, name).name for name in clis]:
            attempts.start_soon(attempt, name)
    return trials


async def list_models(host: Host, caller: Caller, cli: str, refresh: bool = False) -> Catalog:
    try:
        newer_than = time.time() if refresh else 0
        return await host.probes.catalog(find_cli(host, cli), caller, newer_than=newer_than)
    except CliFailure as failure:
        advice = f" Run `cliworker login {cli}`." if failure.reason == "needs-login" else ""
        raise Refused(f"Cannot list the models of {cli}. {failure.message}{advice}") from None


async def _sign(
    host: Host, caller: Caller, cli: str, action: Action
) -> AsyncGenerator[dict[str, Any], None]:
    """Who it `waits_for`, then what to `run`. Close the stream when that has ended."""
    flow = account_flow(host, caller, cli, action)
    if busy := host.runtime.running_on(cli):
        yield {"waits_for": busy}
    async with changing_account(host, cli, action):
        yield {"run": flow}
        await anyio.sleep_forever()


METHODS = [
    Method("clis.list", _list, for_models=True),
    Method("clis.doctor", _doctor, for_models=True),
    Method("clis.try_live", _try_live),
    Method("clis.models", list_models, for_models=True),
    Method("clis.sign", _sign),
]
