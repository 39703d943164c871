"""How Hermes Agent differs from plain ACP."""

import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from anyio import to_thread

from cliworker.adapter import CliFailure, Launch, Message, Outcome, Process, Usage, classify, files
from cliworker.adapter.acp import AcpSession, ToolCall, Updates
from cliworker_hermes import _record


class _Call(ToolCall):
    @property
    def title(self) -> str:
        return super().title.removeprefix("terminal: ")


_FAILURES_WITH_USAGE = re.compile(
    r"Ollama loaded `|I apologize, but I encountered (an error while processing|repeated errors)"
)


class _Updates(Updates):
    tool_type = _Call
    error_text = re.compile(
        r"(Error|HTTP \d{3}|Error code|Billing or credits exhausted): "
        r"|(API call failed|Invalid API response) after \d+ retries"
        rf"|⚠️ No reply: |\(empty\)$|{_FAILURES_WITH_USAGE.pattern}"
    )


class HermesSession(AcpSession):
    updates_type = _Updates
    running_totals = True
    shows_every_tool = True
    drops_answers = True

    def __init__(self, launch: Launch) -> None:
        super().__init__(launch)
        self._guard_loaded: Path | None = None
        self._proposed: dict[str, str] = {}

    async def spawn(self) -> Process:
        environment = dict(self.settings.environment)
        if not self.settings.trusted:
            environment.pop("HERMES_ENABLE_PROJECT_PLUGINS", None)
        if self.settings.access != "full":
            self._guard_loaded = files.save(self.settings, "guard-loaded", "")
            self._guard_loaded.unlink()
            environment["CLIWORKER_GUARD_LOADED"] = str(self._guard_loaded)
            environment["HERMES_BUNDLED_PLUGINS"] = str(Path(__file__).with_name("plugins"))
        return await self.launch.spawn("acp", environment=environment)

    async def open(self) -> Message:
        """For an id that it does not know, it begins another session and calls that success."""
        try:
            opened = await super().open()
        except CliFailure as failure:
            if "No LLM provider configured" in failure.message:
                raise CliFailure("needs-login", failure.message) from failure
            raise
        origin = opened.get("_meta", {}).get("hermes", {}).get("sessionProvenance", {})
        resumed = self.launch.session and not self.launch.fork
        if resumed and origin.get("acpSessionId") != self.id:
            raise CliFailure("session-lost", f"Hermes has no session {self.launch.session}.")
        return opened

    async def configure(self) -> None:
        if self._guard_loaded and not self._guard_loaded.exists():
            cause = f"Hermes did not load the plugin that holds {self.settings.access} access"
            raise CliFailure("cli-error", f"{cause}, so only full access can be used.")
        await super().configure()

    def mode(self) -> str:
        return "default"

    async def finish_reason(self, reply: Message) -> str | None:
        """When it gives up continuing a cut reply, it sends neither usage nor a word of why."""
        if reply.get("usage") or self.updates.held:
            return None
        environment = self.settings.environment
        return await to_thread.run_sync(_record.finish_reason, environment, self.id or "")

    def outcome(self, reply: Message, usage: Usage) -> Outcome:
        """A failure ends like an answer, but mostly without usage."""
        self._close_edits()
        held = self.updates.held
        if reply.get("stopReason") == "end_turn" and not reply.get("usage"):
            raise classify(held or "Hermes ended the turn without an answer from the model.")
        if held and _FAILURES_WITH_USAGE.match(held):
            raise classify(held)
        if held and held.startswith(("⚠️", "(empty)")):
            self.launch.report.note(held)
            self.updates.held = None
        return super().outcome(reply, usage)

    async def on_request(self, method: str, params: Message) -> Any:
        request = params.get("toolCall", {})
        details = request.get("rawInput") or {}
        self._close_edits()
        for change in request.get("content", ()):
            if change.get("type") == "diff":
                self._proposed[change["path"]] = change["newText"]
        if details.get("description") == "cliworker":  # From our plugin, in a command's guise.
            call = json.loads(details["command"]) | {"toolCallId": request["toolCallId"]}
            return await super().on_request(method, params | {"toolCall": call})
        if details and any(_covers(call, details) for call in self.updates.calls.values()):
            return {"outcome": {"outcome": "selected", "optionId": "allow_once"}}
        return await super().on_request(method, params)

    def _close_edits(self) -> None:
        """It never says that an edit has ended. The file shows whether it was made."""
        made = [path for path, text in self._proposed.items() if self._holds(path, text)]
        for call in self.updates.calls.values():
            is_open = "sessionUpdate" in call.fields and call.status == "running"
            if is_open and call.kind == "edit" and call.paths and call.paths[0] in made:
                call.merge({"status": "completed", "content": []})
                self.updates.tool(call, self.launch.report)
        self._proposed = {path: text for path, text in self._proposed.items() if path not in made}

    def _holds(self, path: str, text: str) -> bool:
        with suppress(OSError, ValueError):
            return (self.settings.directory / path).read_text("utf-8") == text
        return False


def _covers(call: ToolCall, details: Message) -> bool:
    """Whether Hermes is asking about what our plugin has just been given permission for."""
    same_command = call.command is not None and call.command == details.get("command")
    return call.granted is not None and (same_command or call.input == details.get("arguments"))
