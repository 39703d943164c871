"""A client for the Agent Client Protocol, version 1, over plain dicts.

An agent's adapter subclasses `AcpAdapter` for its declarations and `AcpSession` for its quirks.
"""

from cliworker.adapter.acp._adapter import AcpAdapter
from cliworker.adapter.acp._questions import choice
from cliworker.adapter.acp._session import AcpSession
from cliworker.adapter.acp._tools import ToolCall
from cliworker.adapter.acp._updates import Updates

__all__ = ["AcpAdapter", "AcpSession", "ToolCall", "Updates", "choice"]
