"""ZCode, through its one-shot event stream. Built from its source and documents alone."""

from cliworker.adapter import Adapter, hookimpl
from cliworker_zcode._adapter import Zcode

__all__ = ["Zcode"]


@hookimpl
def register_adapters() -> list[type[Adapter]]:
    return [Zcode]
