"""Any OpenAI-compatible endpoint, with no tools."""

from cliworker.adapter import Adapter, hookimpl
from cliworker_api._adapter import Api

__all__ = ["Api"]


@hookimpl
def register_adapters() -> list[type[Adapter]]:
    return [Api]
