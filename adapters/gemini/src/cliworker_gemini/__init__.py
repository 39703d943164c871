"""Gemini CLI, through `gemini --acp`."""

from cliworker.adapter import Adapter, hookimpl
from cliworker_gemini._adapter import Gemini

__all__ = ["Gemini"]


@hookimpl
def register_adapters() -> list[type[Adapter]]:
    return [Gemini]
