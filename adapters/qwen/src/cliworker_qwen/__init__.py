"""Qwen Code, through `qwen --acp`."""

from cliworker.adapter import Adapter, hookimpl
from cliworker_qwen._adapter import Qwen

__all__ = ["Qwen"]


@hookimpl
def register_adapters() -> list[type[Adapter]]:
    return [Qwen]
