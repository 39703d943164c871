"""MiMo Code, through its HTTP server."""

from cliworker.adapter import Adapter, hookimpl
from cliworker_mimo._adapter import Mimo

__all__ = ["Mimo"]


@hookimpl
def register_adapters() -> list[type[Adapter]]:
    return [Mimo]
