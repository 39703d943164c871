"""Pi's RPC mode, which Pi and its forks share: JSON lines, but not JSON-RPC."""

from cliworker.adapter.pirpc._adapter import RpcAdapter
from cliworker.adapter.pirpc._connection import Connection
from cliworker.adapter.pirpc._folder import OMP_FILES, PI_FILES, AgentFolder
from cliworker.adapter.pirpc._session import RpcSession, model_id

__all__ = [
    "OMP_FILES",
    "PI_FILES",
    "AgentFolder",
    "Connection",
    "RpcAdapter",
    "RpcSession",
    "model_id",
]
