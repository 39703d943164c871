"""OpenCode, through `opencode acp`."""

from cliworker.adapter import Adapter, hookimpl
from cliworker_opencode._adapter import OpenCode

__all__ = ["OpenCode"]


@hookimpl
def register_adapters() -> list[type[Adapter]]:
    return [OpenCode]
