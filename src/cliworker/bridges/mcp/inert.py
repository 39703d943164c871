"""An MCP server with no tools, for inside a worker and for when cliworker has been removed.

It is copied into the plugins, and every worker's start waits for it. So it does without the SDK.
"""

import json
import sys


def serve_nothing() -> None:
    for line in sys.stdin.buffer:
        try:
            request = json.loads(line)
            reply = {"jsonrpc": "2.0", "id": request["id"], **_answer(request["method"])}
        except (ValueError, KeyError, TypeError):
            continue  # A notification, or noise.
        print(json.dumps(reply), flush=True)


def _answer(method: str) -> dict[str, object]:
    if method == "initialize":
        server = {"name": "cliworker", "version": "0"}
        offer = {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}}
        return {"result": {**offer, "serverInfo": server}}
    if method == "tools/list":
        return {"result": {"tools": []}}
    if method == "ping":
        return {"result": {}}
    # `server/discover` too: a newer client then falls back to `initialize`.
    return {"error": {"code": -32601, "message": "cliworker offers nothing here."}}
