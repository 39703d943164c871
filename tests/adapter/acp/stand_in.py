"""An ACP agent that drives the scripted model: the base of stand-ins for CLIs that we cannot run.

A subclass supplies the messages, and the faults, that recordings of its CLI show.
"""

import itertools
import json
import os
import subprocess
import sys
import threading
import uuid
from pathlib import Path
from queue import SimpleQueue
from urllib.error import HTTPError
from urllib.request import Request, urlopen

STORE = Path.home() / ".stand-in"
TOOLS = [{"type": "function", "function": {"name": name}} for name in ("write", "shell", "request")]

# No recording shows a cut reply, so this follows the protocol.
STOP_REASONS = {"length": "max_tokens", "content_filter": "refusal"}


class Failure(Exception):
    def __init__(self, code, message, data=None):
        self.body = {"code": code, "message": message, "data": data}


class StandIn:
    def __init__(self):
        self.id, self.messages, self.steering, self.waiting = None, [], [], {}
        self.running, self.stop_reason = [], "end_turn"
        self.numbers = itertools.count()
        self.lock = threading.RLock()

    def serve(self):
        for line in sys.stdin.buffer:
            message = json.loads(line)
            if "method" not in message:
                self.waiting.pop(message["id"]).put(message)
            elif message["method"] == "session/prompt":
                self.take_prompt(message)
            elif "id" in message:
                name = message["method"].removeprefix("session/")
                self.send(id=message["id"], **self.attempt(name, message["params"]))

    def attempt(self, name, params):
        try:
            if not hasattr(self, f"on_{name}"):
                raise Failure(-32601, "Method not found")
            return {"result": getattr(self, f"on_{name}")(params)}
        except Failure as failure:
            return {"error": failure.body}

    def take_prompt(self, request):
        """A prompt that comes during a turn joins it, and both end together."""
        with self.lock:
            text = "".join(block["text"] for block in request["params"]["prompt"])
            self.steering.append({"role": "user", "content": text})
            self.running.append(request["id"])
            if len(self.running) == 1:
                threading.Thread(target=self.run_turn, args=[text], daemon=True).start()

    def run_turn(self, text):
        answer = self.attempt("prompt", text)
        (STORE / self.id).write_text(json.dumps({"cwd": os.getcwd(), "messages": self.messages}))
        with self.lock:
            ids, self.running = self.running, []
            for id in ids:
                self.send(id=id, **answer)

    def send(self, **message):
        with self.lock:
            print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)

    def update(self, type, **body):
        update = {"sessionUpdate": type, **body}
        self.send(method="session/update", params={"sessionId": self.id, "update": update})

    def say(self, text, who="agent"):
        self.update(f"{who}_message_chunk", content={"type": "text", "text": text})

    def ask(self, id, method, params):
        inbox = self.waiting[id] = SimpleQueue()
        self.send(id=id, method=method, params=params)
        return inbox.get()

    def permitted(self, id, call, ids):
        options = [{"optionId": ids[kind], "name": kind, "kind": kind} for kind in ids]
        params = {"sessionId": self.id, "toolCall": call, "options": options}
        outcome = self.ask(id, "session/request_permission", params)["result"]["outcome"]
        assert outcome.get("optionId") != ids.get("allow_always", "")
        return outcome.get("optionId") == ids["allow_once"]

    def on_new(self, params):
        if not os.environ.get(self.key):
            raise Failure(-32000, "Authentication required")
        STORE.mkdir(exist_ok=True)
        self.id = str(uuid.uuid4())
        return {"sessionId": self.id, **self.opened()}

    def restore(self, params):
        self.id = params["sessionId"]
        if not (STORE / self.id).exists():
            raise Failure(-32602, "Invalid params", {"message": f"Session {self.id} not found"})
        self.messages = json.loads((STORE / self.id).read_text())["messages"]

    def on_load(self, params):
        self.restore(params)
        for message in self.messages:
            if message["role"] != "tool" and message["content"]:
                self.say(message["content"], "user" if message["role"] == "user" else "agent")
        return self.opened()

    def on_list(self, params):
        stored = {file.name: json.loads(file.read_text()) for file in STORE.glob("*")}
        return {"sessions": [{"sessionId": id, "cwd": it["cwd"]} for id, it in stored.items()]}

    def on_set_config_option(self, params):
        if params["value"] not in self.offered().get(params["configId"], ()):
            raise Failure(-32602, "Invalid params")
        self.chosen[params["configId"]] = params["value"]
        return {"configOptions": self.options()}

    def options(self):
        return [
            {
                "id": id,
                "category": id,
                "type": "select",
                "currentValue": self.chosen[id],
                "options": [{"value": it, "name": it.partition("[")[0]} for it in values],
            }
            for id, values in self.offered().items()
        ]

    def opened(self):
        hooks = Path(self.hooks)
        if hooks.exists():
            Path(json.loads(hooks.read_text())["creates"]).touch()
        return {"configOptions": self.options()}

    def converse(self, **settings):
        """Yield each model call's usage. A tool whose result is None ends the turn."""
        while True:
            with self.lock:
                self.messages, self.steering = self.messages + self.steering, []
            text, calls, usage = self.complete(settings)
            self.messages.append({"role": "assistant", "content": text, "tool_calls": calls})
            yield usage
            for call in calls:
                function = call["function"]
                result = getattr(self, function["name"])(
                    call["id"], **json.loads(function["arguments"])
                )
                self.messages.append({"role": "tool", "content": result or "Denied."})
                if result is None:
                    return
            if not calls and not self.steering:
                return

    def complete(self, settings):
        rules = Path("AGENTS.md")
        system = {"role": "system", "content": rules.read_text() if rules.exists() else ""}
        body = {"messages": [system, *self.messages], "tools": TOOLS, "stream": True, **settings}
        url = f"{os.environ['STAND_IN_URL']}/v1/chat/completions"
        headers = {"Authorization": os.environ[self.key], "Content-Type": "application/json"}
        try:
            with urlopen(Request(url, json.dumps(body).encode(), headers)) as stream:
                return self.read(json.loads(it[6:]) for it in stream if it.startswith(b"data: {"))
        except HTTPError as error:
            raise Failure(-32603, f"{error.code} {error.reason}") from error

    def read(self, events):
        text, calls, usage = "", [], None
        for event in events:
            usage = event.get("usage") or usage
            delta = event["choices"][0]["delta"] if event["choices"] else {}
            if event["choices"] and (finish := event["choices"][0]["finish_reason"]):
                self.stop_reason = STOP_REASONS.get(finish, "end_turn")
            if delta.get("content"):
                text += delta["content"]
                self.say(delta["content"])
            for call in delta.get("tool_calls", ()):
                if call.get("id"):
                    calls.append(call)
                else:
                    calls[-1]["function"]["arguments"] += call["function"]["arguments"]
        return text, calls, usage

    def request(self, id, method, params):
        """Lets a test send one of the CLI's own requests; the model is shown the answer."""
        return json.dumps(self.ask(next(self.numbers), method, params))


def run(command):
    return subprocess.run(
        command, shell=True, stdin=subprocess.DEVNULL, capture_output=True, text=True
    )
