"""Cursor CLI, through `cursor-agent acp`."""

from cliworker.adapter import Adapter, hookimpl
from cliworker_cursor._adapter import Cursor

__all__ = ["Cursor"]


@hookimpl
def register_adapters() -> list[type[Adapter]]:
    return [Cursor]
