"""A stand-in for `cursor-agent`, following its documents and public recordings of 2026.10."""

import json
import os
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[3] / "tests" / "adapter" / "acp"))

from stand_in import Failure, StandIn, run

ANSWERS = {kind: kind.replace("_", "-") for kind in ("allow_once", "allow_always", "reject_once")}


class Cursor(StandIn):
    key = "CURSOR_API_KEY"
    hooks = ".cursor/hooks.json"

    def __init__(self):
        super().__init__()
        self.chosen = {"mode": "agent", "model": "default[]"}

    def offered(self):
        return {"mode": ["agent", "plan", "ask"], "model": ["default[]", "composer-2.5[fast=true]"]}

    def on_initialize(self, params):
        capabilities = {"loadSession": True, "sessionCapabilities": {"list": {}}}
        return {"protocolVersion": 1, "agentCapabilities": capabilities}

    def on_prompt(self, text):
        self.stop_reason = "end_turn"
        try:
            if not text.startswith("/"):
                list(self.converse(model=self.chosen["model"]))
        except Failure as failure:
            self.say(f"Error: {failure.body['message']}")
        return {"stopReason": self.stop_reason}

    def write(self, id, path, content):
        """An edit inside the workspace never asks."""
        call = {"toolCallId": id, "title": "Edit File", "kind": "edit", "status": "pending"}
        self.update("tool_call", **call, rawInput={})
        self.update("tool_call_update", toolCallId=id, locations=[{"path": path}])
        unasked = self.chosen["mode"] == "agent" and Path(path).is_relative_to(Path.cwd())
        if unasked or self.permitted(next(self.numbers), call, ANSWERS):
            Path(path).write_text(content)
        return self.finish(id)

    def shell(self, id, command):
        call = {"toolCallId": id, "title": f"`{command}`", "kind": "execute", "status": "pending"}
        self.update("tool_call", **call, rawInput={"command": command})
        if not self.permitted(next(self.numbers), call, ANSWERS):
            return self.finish(id)
        done = run(command)
        output = {"exitCode": done.returncode, "stdout": done.stdout, "stderr": done.stderr}
        return self.finish(id, rawOutput=output)

    def finish(self, id, **more):
        """Whatever happened, it is called completed."""
        self.update("tool_call_update", toolCallId=id, status="completed", **more)
        return "Finished."


match sys.argv[1:]:
    case ["--version"]:
        print("2026.10.22-stand-in")
    case ["status", "--format", "json"]:
        print(os.environ.get("STAND_IN_STATUS") or json.dumps({"isAuthenticated": False}))
    case ["--trust", "acp"]:
        Cursor().serve()
    case other:
        sys.exit(f"Unexpected arguments: {other}")
