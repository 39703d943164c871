"""Grok Build, through `grok agent stdio`."""

from cliworker.adapter import Adapter, hookimpl
from cliworker_grok._adapter import Grok

__all__ = ["Grok"]


@hookimpl
def register_adapters() -> list[type[Adapter]]:
    return [Grok]
