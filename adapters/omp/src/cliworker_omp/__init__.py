"""Oh My Pi, through its dialect of Pi's RPC mode."""

from cliworker.adapter import Adapter, hookimpl
from cliworker_omp._adapter import Omp

__all__ = ["Omp"]


@hookimpl
def register_adapters() -> list[type[Adapter]]:
    return [Omp]
