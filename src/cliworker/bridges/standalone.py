"""What the plugins for dsh and Hermes take along, since they cannot import this package."""

from pathlib import Path
from typing import Any

from cliworker.home import Home


def pane_script() -> bytes:
    return Path(__file__).with_name("pane.js").read_bytes()


def service_record(home: Home) -> dict[str, Any]:
    """What a client in another environment needs, to find the service or start it."""
    client = home.client()
    return {"state": client.state, "start": client.start, "version": client.version}
