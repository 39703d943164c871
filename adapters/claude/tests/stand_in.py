"""A Claude Code that plays the lines in its prompt, for what the real one cannot be made to do."""

import json
import os
import sys

ANSWER = {"models": [], "effective": {}, "applied": {"model": "m"}}


def say(line):
    print(json.dumps(line), flush=True)


for message in map(json.loads, sys.stdin):
    if message["type"] == "control_request":
        response = {"subtype": "success", "request_id": message["request_id"], "response": ANSWER}
        say({"type": "control_response", "response": response})
    elif message["type"] == "control_response":
        echo = json.dumps(message["response"])
        say({"type": "result", "subtype": "success", "is_error": False, "result": echo})
    else:
        say({"type": "system", "subtype": "init", "session_id": "own", "model": "m"})
        lines = message["message"]["content"][0]["text"].replace("PROMPT-ID", message["uuid"])
        for line in json.loads(lines):
            os._exit(0) if line == "exit" else say(line)
