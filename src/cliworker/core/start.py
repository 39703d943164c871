"""Starting a worker. Every question comes first, so a call that needs an answer changes nothing."""

import time
from dataclasses import dataclass, replace
from pathlib import Path

from cliworker.core import names
from cliworker.core.copies import new_copy, offer_setup
from cliworker.core.orders import draft_order
from cliworker.core.quota_gate import pass_gate
from cliworker.core.reach import find_cli, find_path
from cliworker.core.requests import Start
from cliworker.core.selection import Chosen, choose, remember
from cliworker.core.trust import ask_trust, save_trust
from cliworker.host import Host
from cliworker.model.caller import Caller
from cliworker.model.errors import Refused
from cliworker.model.run import Run
from cliworker.model.worker import Copy, Worker
from cliworker.runtime.clis import Cli
from cliworker.runtime.order import Order
from cliworker.runtime.secrets import Redactor
from cliworker.text import one_line


@dataclass(frozen=True)
class Plan:
    """A start that has every answer that it needs."""

    request: Start
    cli: Cli
    order: Order
    directory: Path
    chosen: Chosen
    trust: bool | None
    setup: str | None


async def plan_start(host: Host, caller: Caller, request: Start) -> Plan:
    cli = find_cli(host, request.cli)
    if request.name is not None:
        names.check_free(host, caller.project, request.name)
    directory = find_path(caller, request.dir or ".")
    if not (directory.is_dir() and directory.is_relative_to(caller.project)):
        raise Refused(f"{request.dir} is not a folder of the project, {caller.project}.")
    order = await draft_order(host, caller, cli, request, caller.project)
    chosen = await choose(host, caller, cli, request)
    trust = ask_trust(host, caller, cli, caller.project, directory)
    setup = offer_setup(host, caller, directory) if request.isolate else None
    may_spend = await pass_gate(host, caller, cli)
    order = replace(order, selection=chosen.selection, may_spend=may_spend)
    return Plan(request, cli, order, directory, chosen, trust, setup)


async def start(host: Host, plan: Plan, comparison: str | None = None) -> Run:
    caller = plan.order.caller
    remember(host, caller, plan.cli, plan.chosen)
    save_trust(host, caller.project, plan.trust)
    if plan.setup is not None:
        host.config.set_for_project(caller.project, "setup", plan.setup)
    if not plan.request.isolate:
        return _create(host, plan, plan.directory, None, comparison)
    async with new_copy(host, caller, plan.directory) as (copy, directory):
        return _create(host, plan, directory, copy, comparison)


def _create(
    host: Host, plan: Plan, directory: Path, copy: Copy | None, comparison: str | None
) -> Run:
    caller = plan.order.caller
    redact = Redactor(caller.environment | plan.cli.config.env)
    worker = Worker(
        # Checked again: another start may have taken it meanwhile.
        name=names.given_or_next(host, caller.project, plan.cli.name, plan.request.name),
        title=one_line(redact(plan.order.prompt[:2000]), 80),
        cli=plan.cli.name,
        project=caller.project,
        directory=directory,
        conversation=caller.conversation,
        selection=plan.chosen.selection,
        role=plan.chosen.role,
        isolated=copy,
        comparison=comparison,
        created=time.time(),
    )
    return host.runtime.start(worker, plan.cli, plan.order)
