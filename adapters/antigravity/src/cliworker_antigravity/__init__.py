"""Antigravity CLI, through `agy acp`."""

from cliworker.adapter import Adapter, hookimpl
from cliworker_antigravity._adapter import Antigravity

__all__ = ["Antigravity"]


@hookimpl
def register_adapters() -> list[type[Adapter]]:
    return [Antigravity]
