"""How Kimi Code differs from plain ACP."""

import re
from typing import Any

import anyio
from anyio import to_thread

from cliworker.adapter import Message, Process, Prompt
from cliworker.adapter.acp import AcpSession, ToolCall, Updates
from cliworker.model.run import Auth
from cliworker_kimi import _files
from cliworker_kimi._record import TurnRecord

_CHANGING = "Write,Edit,Bash,CronCreate,CronDelete,mcp__*"
_DIRECTORY = "Working directory\n"


class _Call(ToolCall):
    refusal = re.compile(r'Tool "[^"]*" (not found|is disabled|was denied)')

    def merge(self, update: Message) -> None:
        """A request to run a command has no arguments, only paragraphs about it."""
        super().merge(update)
        if update.get("title") in ("Write", "Edit"):  # A subagent's request has no step before it.
            self.fields["kind"] = "edit"
        if "sessionUpdate" not in update and update.get("title") == "Bash":
            match [item["content"]["text"] for item in self.contents("content")]:
                case [command, place, _] if place.startswith(_DIRECTORY):
                    cwd = place.removeprefix(_DIRECTORY)
                    self.fields |= {"kind": "execute", "rawInput": {"command": command, "cwd": cwd}}


class _Updates(Updates):
    tool_type = _Call


class KimiSession(AcpSession):
    updates_type = _Updates
    _context_known: anyio.Event | None = None
    _record: TurnRecord

    async def spawn(self) -> Process:
        environment = dict(self.settings.environment)
        environment["KIMI_CODE_TRUST_WORKSPACE"] = "1" if self.settings.trusted else "0"
        if self.settings.access == "read":
            environment["KIMI_CODE_TOOLS_DISABLED"] = _CHANGING
        return await self.launch.spawn("acp", environment=environment)

    def capabilities(self) -> Message:
        lent = self.settings.access == "edit"  # Both: it appends by itself unless we read too.
        return super().capabilities() | {"fs": {"readTextFile": lent, "writeTextFile": lent}}

    def mode(self) -> str:
        return "default"  # Its plan mode would keep the shell, and end in a plan for an answer.

    def tries_models(self) -> bool:
        return True

    def auth(self) -> Auth | None:
        managed = (self.choices.current("model") or "").startswith("kimi-code/")
        return "login" if managed else "api-key"

    async def steer(self, prompt: Prompt) -> bool:
        reply = await self.call("_session/steering", {"prompt": self.blocks(prompt)})
        return reply.get("outcome") == "injected"

    async def converse(self, blocks: list[Message]) -> Message:
        """The context's size comes just after the reply, if it comes."""
        self._context_known = anyio.Event()
        self._record = TurnRecord(self.settings.environment, self.id or "")
        reply = await super().converse(blocks)
        with anyio.move_on_after(0.5):
            await self._context_known.wait()
        return reply

    async def finish_reason(self, reply: Message) -> str | None:
        return await self._record.finish_reason()

    def on_notification(self, method: str, params: Message) -> None:
        super().on_notification(method, params)
        if self._context_known and params.get("update", {}).get("sessionUpdate") == "usage_update":
            self._context_known.set()

    async def on_request(self, method: str, params: Message) -> Any:
        if self.settings.access == "edit" and method == "fs/read_text_file":
            return {"content": await to_thread.run_sync(_files.read, params["path"])}
        if self.settings.access == "edit" and method == "fs/write_text_file":
            return await self._write(params["path"], params["content"])
        return await super().on_request(method, params)

    async def _write(self, path: str, content: str) -> Message:
        call = self._writer(path, content)
        if not await self.permissions.decide(call, self.launch.report):
            raise _files.refusal(path)
        call.granted = None
        await to_thread.run_sync(_files.write, path, content)
        return {}

    def _writer(self, path: str, content: str) -> ToolCall:
        """The step that is writing, so that what was allowed already is not asked again."""
        for call in self.updates.calls.values():
            if (call.kind, call.status, call.paths) == ("edit", "running", [path]):
                return call
        call = ToolCall(path)
        change = {"type": "diff", "path": path, "newText": content}
        call.merge({"kind": "edit", "title": f"Writing {path}", "content": [change]})
        return call
