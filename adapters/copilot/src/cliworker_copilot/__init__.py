"""GitHub Copilot CLI, through `copilot --acp`."""

from cliworker.adapter import Adapter, hookimpl
from cliworker_copilot._adapter import Copilot

__all__ = ["Copilot"]


@hookimpl
def register_adapters() -> list[type[Adapter]]:
    return [Copilot]
