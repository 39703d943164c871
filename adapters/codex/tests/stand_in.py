"""An app-server that plays the lines in its prompt, for what the real one cannot be made to do."""

import json
import os
import sys

PROVIDER = "openai" if "ACCOUNT_UNREADABLE" in os.environ else "none"
RESULTS = {
    "config/read": {"config": {"model_provider": PROVIDER}},
    "model/list": {"data": []},
    "thread/start": {"thread": {"id": "own"}, "model": "m"},
    "turn/start": {"turn": {"id": "t1"}},
}


def say(line):
    print(line if isinstance(line, str) else json.dumps(line), flush=True)


for request in map(json.loads, sys.stdin):
    if "method" not in request:
        item = {"type": "agentMessage", "id": "echo", "text": json.dumps(request)}
        say(
            {
                "method": "item/completed",
                "params": {"threadId": "own", "turnId": "t1", "item": item},
            }
        )
        turn = {"id": "t1", "status": "completed"}
        say({"method": "turn/completed", "params": {"threadId": "own", "turn": turn}})
    elif request["method"] == "account/read":
        say({"id": request["id"], "error": {"code": -32603, "message": "The backend is down."}})
    elif "id" in request:
        if request["method"] == "turn/start":
            say({"method": "turn/started", "params": {"threadId": "own", "turn": {"id": "t1"}}})
        say({"id": request["id"], "result": RESULTS.get(request["method"], {})})
    if request.get("method") == "turn/start":
        for line in json.loads(request["params"]["input"][0]["text"]):
            os._exit(0) if line == "exit" else say(line)
