"""The SDK's own client, connected to `cliworker mcp`, with a scripted person at it."""

import json
import sys
from contextlib import asynccontextmanager

from mcp import Client, StdioServerParameters, types
from mcp.client.stdio import stdio_client


class Person:
    """Gives `replies` in turn: an action, or the fields that differ from the suggestions."""

    def __init__(self):
        self.replies = []
        self.forms = []

    async def __call__(self, context, form):
        self.forms.append(form)
        reply = self.replies.pop(0)
        if isinstance(reply, str):
            return types.ElicitResult(action=reply)
        fields = form.requested_schema["properties"]
        suggested = {name: each["default"] for name, each in fields.items() if "default" in each}
        return types.ElicitResult(action="accept", content=suggested | reply)

    def asked(self):
        """The fields of each form since the last look."""
        forms, self.forms = self.forms, []
        return [list(form.requested_schema["properties"]) for form in forms]


class Chat:
    def __init__(self, client):
        self.client = client

    async def call(self, tool, *, fails=False, meta=None, **arguments):
        result = await self.client.call_tool(f"cliworker_{tool}", arguments, meta=meta)
        [content] = result.content
        assert result.is_error == fails, content.text
        return content.text

    async def start(self, prompt, wait=60, **arguments):
        return await self.call("start", cli="fake", prompt=prompt, wait=wait, **arguments)

    async def tools(self):
        return (await self.client.list_tools()).tools


def codex_call(box, *, logged_turn="1", mode="default", **facts):
    """The `_meta` of a call in turn 1 of Codex's thread `t`, whose session log this writes."""
    log = box.home / ".codex/sessions/2026/01/02/rollout-2026-01-02T03-04-05-t.jsonl"
    log.parent.mkdir(parents=True, exist_ok=True)
    started = {"type": "task_started", "turn_id": logged_turn, "collaboration_mode_kind": mode}
    log.write_text(json.dumps({"payload": started}, separators=(",", ":")) + "\n")
    facts = {"turn_id": "1", "sandbox_mode": "workspace-write", **facts}
    return {"threadId": "t", "x-codex-turn-metadata": facts}


@asynccontextmanager
async def connect(box, *flags, person=None, name="test", mode="auto", command=None, env=None):
    program, *arguments = command or [sys.executable, "-m", "cliworker", "mcp", *flags]
    server = StdioServerParameters(
        command=program, args=arguments, env=box.env | (env or {}), cwd=box.project
    )
    info = types.Implementation(name=name, version="1")
    async with Client(
        stdio_client(server), elicitation_callback=person, client_info=info, mode=mode
    ) as client:
        yield Chat(client)
