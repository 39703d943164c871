"""Starting the MCP server."""

import os

from cliworker.bridges.standing import StandingCall
from cliworker.home import Home


def serve(
    home: Home, *, directory: str = ".", read_only: bool = False, can_ask: bool = True
) -> None:
    hold = StandingCall(home.client(), "hold", {})
    # Imported late, so that the service starts meanwhile. Each takes about half a second.
    from pathlib import Path

    import anyio

    from cliworker.bridges.mcp.server import Bridge
    from cliworker.model.caller import Caller

    base = Caller(
        directory=Path(directory).absolute(),
        harness="mcp",
        environment=dict(os.environ),
        read_only=read_only,
        can_ask=can_ask,
    )
    anyio.run(Bridge(home, base, hold).serve)
