"""What `pre_step` adds to the parent's request: routing, and news that could not wake it."""

import time
from typing import Any

from cliworker.core.known_clis import KNOWN
from cliworker.core.reach import adapter_hint
from cliworker.core.routing import Route, route
from cliworker.extension import Method
from cliworker.harnesses import HARNESSES
from cliworker.host import Host
from cliworker.model.base import Data
from cliworker.model.caller import Caller
from cliworker.model.notice import MARK
from cliworker.runtime.clis import Unusable
from cliworker.text import one_line

_RECENT_SECONDS = 12 * 60 * 60
_LISTED = 8


def for_step(host: Host, caller: Caller, message: str) -> list[str]:
    instruction = _instruction(host, caller, _route(host, caller, message))
    introduction = _introduction(host, caller)
    notices = host.inbox.take(caller.conversation)  # Last: a failure after this would lose them.
    return [*filter(None, [introduction, instruction]), *(notice.text for notice in notices)]


async def _explain_route(host: Host, caller: Caller, text: str) -> dict[str, Any]:
    found = _route(host, caller, text)
    instruction = _instruction(host, caller, found)
    return {"clis": found.clis, "workers": found.workers, "instruction": instruction}


def _route(host: Host, caller: Caller, message: str) -> Route:
    aliases: dict[str, list[str]] = {name: [] for name in host.clis.all()}
    for name, cli in host.clis.usable().items():
        own = cli.adapter.aliases if name == cli.adapter.name else ()
        aliases[name] = [*own, *cli.config.aliases]
    return route(message, aliases, host.store.workers.names(caller.project))


def _instruction(host: Host, caller: Caller, found: Route) -> str | None:
    harness = HARNESSES.get(caller.harness)
    prefix = harness.tool_prefix if harness else ""
    usable = [name for name in found.clis if name in host.clis.usable()]
    sentences = [_unavailable(host, name) for name in found.clis if name not in usable]
    if usable:
        calls = " and once with ".join(f'cli="{name}"' for name in usable)
        sentences.append(
            f"The person asks to delegate. Call {prefix}cliworker_start once with {calls}, with a "
            "self-contained prompt, instead of doing that part yourself or running the CLI in a "
            "shell. Ask nothing about model, effort or role: the tool does."
        )
    sentences += (
        f'The person addresses a worker. Call {prefix}cliworker_followup with worker="{name}".'
        for name in found.workers
    )
    return " ".join([MARK, *sentences]) if sentences else None


def _unavailable(host: Host, name: str) -> str:
    cli = host.clis.all().get(name)
    problem = cli.message if isinstance(cli, Unusable) else host.plugins.problems.get(name)
    why = problem or (adapter_hint(name) if name in KNOWN else "It is not installed.")
    return f"The person asks for {name}, which cannot run. Use no other CLI; tell them this: {why}"


def _introduction(host: Host, caller: Caller) -> str | None:
    """Once in a conversation: the lanes, and the workers that its harness's last one left."""
    met = host.store.records("conversation", Data)
    if met.get(caller.conversation) is not None:
        return None
    met.put(caller.conversation, Data())
    sentences = []
    if left := _left_behind(host, caller):
        sentences.append(f"An earlier conversation here left these workers: {', '.join(left)}.")
    if lanes := host.store.workers.lanes()[:_LISTED]:
        listed = "; ".join(
            f"{each.name} ({each.cli}) {one_line(each.lane.duty, 60)}".strip()
            for each in lanes
            if each.lane
        )
        sentences.append(f"Standing lanes, which take a cliworker_followup: {listed}.")
    return " ".join([MARK, *sentences]) if sentences else None


def _left_behind(host: Host, caller: Caller) -> list[str]:
    left = []
    for worker in host.store.workers.latest(project=caller.project, limit=50):
        whose, run = worker.conversation or "", host.runtime.run(worker.id)
        is_sibling = whose.startswith(f"{caller.harness}:") and whose != caller.conversation
        if is_sibling and run and (run.ended_at or time.time()) > time.time() - _RECENT_SECONDS:
            left.append(f"{worker.name} ({run.state})")
    return left[:_LISTED]


METHODS = [Method("route", _explain_route, for_models=True)]
