"""A stand-in for `agy`, following its changelog and public recordings of 1.5."""

import os
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[3] / "tests" / "adapter" / "acp"))

from stand_in import StandIn, run

ANSWERS = {"allow_once": "allow", "reject_once": "deny"}
EFFORTS = {"gemini-3.8-flash": ["low", "medium"], "gemini-3.1-pro": ["low", "high"]}


class Antigravity(StandIn):
    key = "GEMINI_API_KEY"
    hooks = ".agents/hooks.json"

    def __init__(self):
        super().__init__()
        self.chosen = {"model": "gemini-3.8-flash", "thought_level": "low", "mode": "accept-edits"}

    def offered(self):
        efforts, modes = EFFORTS[self.chosen["model"]], ["default", "accept-edits", "plan"]
        return {"model": list(EFFORTS), "thought_level": efforts, "mode": modes}

    def on_initialize(self, params):
        capabilities = {"loadSession": True, "sessionCapabilities": {"list": {}, "resume": {}}}
        return {"protocolVersion": 1, "agentCapabilities": capabilities}

    def on_resume(self, params):
        self.restore(params)
        return self.opened()

    def on_prompt(self, text):
        self.say(text, "user")
        if text.startswith("/"):
            return {"stopReason": "end_turn"}
        model, effort = self.chosen["model"], self.chosen["thought_level"]
        calls = list(self.converse(model=model, reasoning_effort=effort))
        self.update("usage_update", used=calls[-1]["total_tokens"], size=1_000_000)
        cached = sum(it["prompt_tokens_details"]["cached_tokens"] for it in calls)
        usage = {
            "inputTokens": sum(it["prompt_tokens"] for it in calls) - cached,
            "cachedReadTokens": cached,
            "outputTokens": sum(it["completion_tokens"] for it in calls),
            "totalTokens": sum(it["total_tokens"] for it in calls),
        }
        return {"stopReason": self.stop_reason, "usage": usage}

    def write(self, id, path, content):
        call = {"toolCallId": id, "name": "write_to_file", "kind": "edit", "title": "Write a file"}
        call |= {"rawInput": {"TargetFile": path}, "locations": [{"path": path}]}
        if not self.begin(call, asks=self.chosen["mode"] == "default"):
            return None
        Path(path).write_text(content)
        self.update("tool_call_update", toolCallId=id, status="completed")
        return "Written."

    def shell(self, id, command):
        call = {"toolCallId": id, "name": "run_command", "kind": "execute", "title": "Run it"}
        if not self.begin(call | {"rawInput": {"CommandLine": command, "Cwd": os.getcwd()}}):
            return None
        done = run(command)
        output = {"output": done.stdout, "exit_code": done.returncode}
        self.update("tool_call_update", toolCallId=id, status="completed", rawOutput=output)
        return "Ran."

    def begin(self, call, asks=True):
        self.update("tool_call", **call, status="pending")
        if not asks or self.permitted(f"permission-{next(self.numbers)}", call, ANSWERS):
            return True
        self.update("tool_call_update", toolCallId=call["toolCallId"], status="failed")
        return False


match sys.argv[1:]:
    case ["--version"]:
        print(os.environ.get("STAND_IN_VERSION", "1.5.9"))
    case ["acp"]:
        Antigravity().serve()
    case other:
        sys.exit(f"Unexpected arguments: {other}")
