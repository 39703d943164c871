"""OpenAI Codex, through `codex app-server`."""

from cliworker.adapter import Adapter, hookimpl
from cliworker_codex._adapter import Codex

__all__ = ["Codex"]


@hookimpl
def register_adapters() -> list[type[Adapter]]:
    return [Codex]
