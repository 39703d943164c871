"""Pi, through its RPC mode."""

from cliworker.adapter import Adapter, hookimpl
from cliworker_pi._adapter import Pi

__all__ = ["Pi"]


@hookimpl
def register_adapters() -> list[type[Adapter]]:
    return [Pi]
