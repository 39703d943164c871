"""Claude Code, through its long-lived stream-json transport."""

from cliworker.adapter import Adapter, hookimpl
from cliworker_claude._adapter import Claude

__all__ = ["Claude"]


@hookimpl
def register_adapters() -> list[type[Adapter]]:
    return [Claude]
