"""Starting the MCP server."""

import os

from cliworker.bridges.plugin.starting import Starting
from cliworker.bridges.standing import StandingCall
from cliworker.home import Home


def serve(
    home: Home, *, directory: str | None = None, read_only: bool = False, can_ask: bool = True
) -> None:
    starting = Starting(home)
    starting.begin()
    # The service starts while the SDK is being imported. Each takes about half a second.
    hold = StandingCall(home.client(), "hold", {})
    try:
        import anyio

        from cliworker.bridges.mcp.server import Bridge
        from cliworker.model.caller import Caller

        base = Caller.model_validate(
            {
                "directory": directory or os.getcwd(),
                "harness": "mcp",
                "environment": dict(os.environ),
                "read_only": read_only,
                "can_ask": can_ask,
            }
        )
        anyio.run(Bridge(home, base, hold, on_listed=starting.end).serve)
    finally:
        starting.end()
