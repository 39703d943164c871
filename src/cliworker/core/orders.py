"""Turning a request into an order for the runtime."""

from pathlib import Path

from cliworker.core.packet import build_packet
from cliworker.core.requests import Task
from cliworker.host import Host
from cliworker.model.caller import Caller
from cliworker.model.errors import Refused
from cliworker.model.selection import Selection
from cliworker.runtime.clis import Cli
from cliworker.runtime.order import Order
from cliworker.runtime.output import check_schema


async def draft_order(host: Host, caller: Caller, cli: Cli, task: Task, project: Path) -> Order:
    """All but the selection, so that a bad request is refused before anyone is asked anything."""
    if task.output_schema is not None:
        check_schema(task.output_schema)
    check = _check_command(host, caller, task, project)
    packet = await build_packet(host, caller, cli, task)
    return Order(
        caller=caller,
        prompt=task.prompt,
        selection=Selection(),
        packet=packet.text,
        images=packet.images,
        schema=task.output_schema,
        check=check,
        retries=task.retries,
        timeout=task.timeout,
    )


def _check_command(host: Host, caller: Caller, task: Task, project: Path) -> str | None:
    if not (task.check or "").strip():
        if task.retries:
            raise Refused("Retries need a check to hand back. Give one with --check.")
        return None
    if caller.read_only:
        raise Refused("A check may write, so it cannot run in plan or read-only mode.")
    checks = host.config.current().for_project(project).checks
    if task.check in checks:
        return checks[task.check]
    if caller.actor == "person":
        return task.check
    known = f"This project has: {', '.join(checks)}." if checks else "This project has none."
    raise Refused(f"A check is chosen by its name in the person's config. {known}")
