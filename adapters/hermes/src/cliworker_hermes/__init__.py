"""Hermes Agent, through `hermes acp`."""

from cliworker.adapter import Adapter, hookimpl
from cliworker_hermes._adapter import Hermes

__all__ = ["Hermes"]


@hookimpl
def register_adapters() -> list[type[Adapter]]:
    return [Hermes]
