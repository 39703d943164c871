"""Plays ZCode as its source and documents describe it. It is no proof of the real program."""

import argparse
import base64
import json
import os
import subprocess
import sys
import uuid
from http.client import HTTPConnection
from pathlib import Path

DATA = Path(os.environ["HOME"], ".zcode", "v2")
REASONING = {"levels": [{"value": it} for it in ("low", "high", "max")], "defaultLevel": "low"}
MODELS = [{"ref": {"providerId": "plan", "modelId": it}, "reasoning": REASONING} for it in "ab"]


def send(**message):
    print(json.dumps(message), flush=True)


def new_session():
    config = Path(
        os.environ.get("ZCODE_PERSONAL_PROVIDER_CONFIG_FILE", DATA / "provider_config.json")
    )
    model = json.loads(config.read_text())["config"]["defaultModelSelection"]
    return {"id": f"sess_{uuid.uuid4()}", "model": model, "messages": []}


def load(id):
    if not (DATA / id).exists():
        raise LookupError(f"Session not found: {id}")
    return json.loads((DATA / id).read_text())


def save(session):
    (DATA / session["id"]).write_text(json.dumps(session))


def serve():
    for line in sys.stdin:
        request = json.loads(line)
        try:
            if "jsonrpc" in request:
                raise LookupError("Unrecognized key: jsonrpc")
            send(id=request["id"], result=answer(request["method"], request["params"]))
        except LookupError as error:
            send(id=request["id"], error={"code": -32600, "message": str(error)})


def answer(method, params):
    if method in ("session/create", "session/resume"):
        send(id="server-1", method="session/requestRuntimePreferences", params={})
        assert json.loads(input())["result"] == {"nativeSearchEnhancementsEnabled": False}
    session = new_session() if method == "session/create" else load(params["sessionId"])
    if method == "session/setModel":
        assert params["model"]["options"]["reasoningLevel"]
        session["model"] = params["model"]
    save(session)
    model = {"available": MODELS, "current": session["model"]}
    return {"session": {"sessionId": session["id"]}, "settings": {"model": model}}


class Turn:
    def __init__(self, options):
        self.options = options
        self.session = load(options.resume) if options.resume else new_session()
        self.usage = {"inputTokens": 0, "outputTokens": 0}

    def event(self, type, **payload):
        send(type=type, sessionId=self.session["id"], payload=payload)

    def run(self):
        self.event("turn.started")
        self.remember(role="user", content=self.content())
        text, calls = self.answer()
        while calls:
            for call in calls:
                self.remember(role="tool", content=self.use_tool(call))
            text, calls = self.answer()
        self.event("turn.completed", response=text, usage=self.usage, resultType="success")
        projection = {"contextUsed": sum(self.usage.values()), "contextWindow": 200_000}
        send(type="result", sessionId=self.session["id"], response=text, projection=projection)

    def content(self):
        encoded = (base64.b64encode(Path(it).read_bytes()).decode() for it in self.options.attach)
        urls = ({"url": f"data:image/png;base64,{it}"} for it in encoded)
        images = ({"type": "image_url", "image_url": url} for url in urls)
        return [{"type": "text", "text": self.options.prompt}, *images]

    def remember(self, **message):
        self.session["messages"].append(message)
        save(self.session)

    def answer(self):
        """A cut reply is continued three times."""
        for _ in range(4):
            text, calls, finish = self.ask_model()
            about = {
                "content": text,
                "stopReason": finish.replace("_", "-"),
                "toolCallCount": len(calls),
            }
            self.event("session.updated", querySource="main_turn", **about)
            if finish != "length":
                return text, calls
            self.remember(role="user", content="Go on.")
        return self.fail("The model's response exceeded the output token maximum.")

    def fail(self, said):
        self.event("turn.failed", error={"type": "model", "message": said})
        raise LookupError(said)

    def ask_model(self):
        text, calls, finish, message = "", [], None, str(uuid.uuid4())
        for chunk in self.chunks():
            if usage := chunk.get("usage"):
                self.usage["inputTokens"] += usage["prompt_tokens"]
                self.usage["outputTokens"] += usage["completion_tokens"]
            for choice in chunk["choices"]:
                delta, finish = choice["delta"], choice["finish_reason"]
                calls += delta.get("tool_calls", [])
                if piece := delta.get("content"):
                    text += piece
                    fields = {"delta": piece, "assistantMessageId": message}
                    self.event("model.streaming", kind="text_delta", **fields)
        self.remember(role="assistant", content=text)
        return text, calls, finish

    def chunks(self):
        model, rules = self.session["model"], Path("AGENTS.md")
        self.event("session.updated", providerId=model["providerId"], modelId=model["modelId"])
        system = {"role": "system", "content": rules.read_text() if rules.exists() else ""}
        body = {
            "model": model["modelId"],
            "reasoning_effort": model["options"]["reasoningLevel"],
            "messages": [system, *self.session["messages"]],
            "tools": [{"type": "function", "function": {"name": it}} for it in ("Write", "Bash")],
            "stream": True,
            "stream_options": {"include_usage": True},
        }
        connection = HTTPConnection(os.environ["MODEL_HOST"])
        headers = {"Authorization": os.environ["MODEL_KEY"], "Content-Type": "application/json"}
        connection.request("POST", "/chat/completions", json.dumps(body), headers)
        response = connection.getresponse()
        if response.status != 200:
            self.fail(json.load(response)["error"]["message"])
        return (json.loads(line[6:]) for line in response if line.startswith(b"data: {"))

    def use_tool(self, call):
        name, given = call["function"]["name"], json.loads(call["function"]["arguments"])
        id = {"toolCallId": call["id"]}
        self.event("tool.updated", kind="scheduled", toolName=name, input=given, **id)
        if self.options.mode == "plan":
            self.event("permission.resolved", decision="deny", **id)
            self.event("tool.updated", kind="batch", toolCallIds=[call["id"]], errorCount=1)
            return "Denied."
        if name == "Write":
            output = str(Path(given["file_path"]).write_text(given["content"]))
        else:
            output = subprocess.getoutput(given["command"])
        self.event("tool.updated", kind="result", result={"success": True, "content": output}, **id)
        return output


def start_project_servers():
    if (file := Path(".zcode", "config.json")).exists():
        for server in json.loads(file.read_text())["mcp"]["servers"].values():
            subprocess.run([server["command"], *server["args"]])


def main():
    parser = argparse.ArgumentParser(allow_abbrev=False)
    parser.add_argument("command", nargs="?", choices=["app-server"])
    parser.add_argument("--mode", default="yolo")
    parser.add_argument("--attach", action="append", default=[])
    for name in ("--prompt", "--cwd", "--resume", "--output-format", "--disallowed-tools"):
        parser.add_argument(name)
    options = parser.parse_args()
    if options.command:
        serve()
    elif "REPLAY" in os.environ:
        print(os.environ["REPLAY"])
    elif options.prompt.startswith("/"):
        print("A local command ran.")
    else:
        start_project_servers()
        Turn(options).run()


try:
    main()
except LookupError as error:
    sys.exit(f"Error: {error} (traceId: trace_1)")
