"""Putting together what a worker is told."""

from cliworker.model.worker import Worker
from cliworker.runtime import output
from cliworker.runtime.measure import ARTIFACTS
from cliworker.runtime.order import Order


def standing_orders(worker: Worker) -> str:
    """What a session is told once, ahead of its first prompt."""
    sections = []
    if worker.role:
        sections.append(f"# Your role\n{worker.role.prompt}")
    if worker.lane and worker.lane.duty:
        sections.append(f"# Your standing duty\n{worker.lane.duty}")
    if worker.lane and worker.lane.own_folder:
        sections.append(f"Put every file that you deliver in the folder {ARTIFACTS}/.")
    return "\n\n".join(sections)


def enclosures(order: Order) -> str:
    """What follows the prompt."""
    schema = output.instruction(order.schema) if order.schema is not None else ""
    return paragraphs(order.packet, schema)


def compose(standing: str, order: Order) -> str:
    task = f"# Your task\n{order.prompt}" if standing else order.prompt
    return paragraphs(standing, task, enclosures(order))


def paragraphs(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))
