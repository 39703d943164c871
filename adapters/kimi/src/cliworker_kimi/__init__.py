"""Kimi Code, through `kimi acp`."""

from cliworker.adapter import Adapter, hookimpl
from cliworker_kimi._adapter import Kimi

__all__ = ["Kimi"]


@hookimpl
def register_adapters() -> list[type[Adapter]]:
    return [Kimi]
