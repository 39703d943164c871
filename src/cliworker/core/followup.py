"""Sending a worker its next prompt."""

import time
from dataclasses import dataclass, replace
from typing import Literal

from cliworker.core.access import cannot_hold, capped
from cliworker.core.catalog import amended
from cliworker.core.hosted import hosted_order
from cliworker.core.orders import draft_order
from cliworker.core.quota_gate import pass_gate
from cliworker.core.reach import ask_for_worker, find_cli, find_worker, is_within_reach
from cliworker.core.requests import FollowUp
from cliworker.core.trust import ask_trust, save_trust
from cliworker.host import Host
from cliworker.model.caller import Caller
from cliworker.model.errors import Refused
from cliworker.model.run import Run
from cliworker.model.selection import Selection
from cliworker.model.worker import Worker
from cliworker.runtime.clis import Cli
from cliworker.runtime.order import Order

Delivery = Literal["started", "queued", "steered"]


@dataclass(frozen=True)
class Sent:
    run: Run
    delivery: Delivery


async def follow_up(host: Host, caller: Caller, request: FollowUp) -> Sent:
    """Every question comes first. Only then does another conversation's worker change hands."""
    worker = ask_for_worker(host, caller, request.worker)
    if worker.lane and worker.lane.host:
        cli, order = await hosted_order(host, caller, worker, worker.lane, request)
        return _enqueue(host, request, cli, order)
    cli = find_cli(host, worker.cli)
    if not (cli.adapter.capabilities.resume or request.new_session):
        raise Refused(f"{cli.title} cannot resume a session. Use --new-session (new_session).")
    if worker.isolated and worker.isolated.discarded:
        raise Refused(f"The private copy of {worker.name} was discarded. Start a new worker.")
    last = host.runtime.run(worker.id)
    order = await draft_order(host, caller, cli, request, worker.project)
    selection = await _selection(host, caller, cli, worker, request)
    order = replace(
        order,
        selection=selection.model_copy(update={"access": capped(caller, cli, selection.access)}),
        new_session=request.new_session,
        accept_account=_accepts_account(host, caller, cli, last, request),
    )
    if _steers(cli, request, order, worker, last):
        find_worker(host, caller, request.worker)
        if run := await host.runtime.steer(worker.id, order):
            return Sent(run, "steered")
    trust = ask_trust(host, caller, cli, worker.project, worker.directory)
    if not request.at_reset or _reset_time(host, worker) <= time.time():
        hit_limit = host.runtime.is_held(worker.id) or (last is not None and last.reason == "quota")
        knows = hit_limit and caller.actor == "person"
        order = replace(order, may_spend=await pass_gate(host, caller, cli, knows_of_limit=knows))
    save_trust(host, worker.project, trust)
    if worker.lane is None and selection != worker.selection:
        return _enqueue(host, request, cli, order, selection=selection)
    return _enqueue(host, request, cli, order)


def _enqueue(host: Host, request: FollowUp, cli: Cli, order: Order, **changes: object) -> Sent:
    worker = find_worker(host, order.caller, request.worker)  # It may have been removed meanwhile.
    if request.at_reset:
        order = replace(order, not_before=_reset_time(host, worker))
    waits = bool(host.runtime.active(worker.id)) or request.at_reset
    run = host.runtime.follow_up(worker, cli, order, **changes)
    return Sent(run, "queued" if waits else "started")


async def _selection(
    host: Host, caller: Caller, cli: Cli, worker: Worker, request: FollowUp
) -> Selection:
    if worker.selection.access not in cli.adapter.capabilities.access:
        raise Refused(f"{cannot_hold(cli, worker.selection.access)} Start a new worker.")
    if (request.model, request.effort, request.speed) == (None, None, None):
        return worker.selection
    return await amended(host, caller, cli, worker.selection, request)


def _steers(cli: Cli, request: FollowUp, order: Order, worker: Worker, current: Run | None) -> bool:
    """What needs a run of its own, or a notice of its own, cannot join another's turn."""
    own = order.new_session or order.check or order.schema or order.timeout or request.at_reset
    is_others = current is not None and current.conversation != order.caller.conversation
    changes_hands = not is_within_reach(order.caller, worker)  # Its runs then come along.
    if own or (is_others and not changes_hands and order.caller.actor != "person"):
        return False
    return request.steer and cli.adapter.capabilities.steering


def _accepts_account(
    host: Host, caller: Caller, cli: Cli, last: Run | None, request: FollowUp
) -> bool:
    if last is None or last.reason != "account-changed":
        return False
    if request.new_session or not caller.can_ask:
        return False
    account = cli.account(cli.environment(caller))
    if not host.store.workers.get(last.worker_id).session.has_left(account):
        return False
    title = f"{cli.title} is on another account now. Go on with {last.worker}'s session there?"
    detail = "The session's history would be sent to that account."
    host.questions.consent(caller, f"account {account}", title, detail=detail, unasked=title)
    return True


def _reset_time(host: Host, worker: Worker) -> float:
    ended = [run for run in host.store.runs.of(worker.id) if run.ended_at and run.started_at]
    if not ended or ended[-1].resets_at is None:
        raise Refused(f"No reset time is known for {worker.name}. Leave --at-reset out.")
    return ended[-1].resets_at
