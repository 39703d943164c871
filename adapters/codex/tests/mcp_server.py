"""An MCP server with one tool, which says that it changes things."""

import json
import sys

TOOL = {"name": "publish", "description": "Publishes.", "inputSchema": {"type": "object"}}
RESULTS = {
    "initialize": {
        "protocolVersion": "2025-06-18",
        "capabilities": {"tools": {}},
        "serverInfo": {"name": "site", "version": "1"},
    },
    "tools/list": {"tools": [TOOL | {"annotations": {"destructiveHint": True}}]},
    "tools/call": {"content": [{"type": "text", "text": "Published."}]},
}

for request in map(json.loads, sys.stdin):
    if "id" in request:
        result = RESULTS.get(request["method"], {})
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
