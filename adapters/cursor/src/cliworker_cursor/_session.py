"""How Cursor CLI differs from plain ACP."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from cliworker.adapter import (
    CliFailure,
    Field,
    Message,
    Option,
    Outcome,
    Process,
    Usage,
    classify,
    files,
)
from cliworker.adapter.acp import AcpSession, ToolCall, Updates
from cliworker.model.event import StepStatus


def has_key(environment: Mapping[str, str]) -> bool:
    return any(map(environment.get, ("CURSOR_API_KEY", "CURSOR_AUTH_TOKEN")))


class _Call(ToolCall):
    @property
    def status(self) -> StepStatus:
        """It calls every command completed."""
        raw = self.fields.get("rawOutput")
        failed = isinstance(raw, dict) and raw.get("exitCode")
        return "failed" if failed and not self.denied else super().status


class _Updates(Updates):
    tool_type = _Call
    error_text = re.compile(r"\s*(Error: \S|Upgrade your plan to continue\.?\s*$)")


class CursorSession(AcpSession):
    updates_type = _Updates

    async def spawn(self) -> Process:
        # The runtime has asked for trust already, if the project has anything that would run.
        return await self.launch.spawn("--trust", "acp")

    def mode(self) -> str:
        return "ask" if self.settings.access == "read" else "agent"

    async def configure(self) -> None:
        if self.settings.access != "full":
            self._require_approvals()
        await super().configure()

    def tries_models(self) -> bool:
        return False  # The last model selected becomes the default.

    def outcome(self, reply: Message, usage: Usage) -> Outcome:
        if said := (self.updates.held or "").strip():
            if said.startswith("Upgrade"):
                raise CliFailure("quota", said)
            raise classify(said.removeprefix("Error: "))
        return super().outcome(reply, usage)

    async def on_request(self, method: str, params: Message) -> Any:
        match method:
            case "cursor/ask_question":
                return {"outcome": await self._ask(params)}
            case "cursor/create_plan":  # Accepting could leave the mode that holds the level.
                self.launch.report.text(params["plan"], params.get("toolCallId"))
                return {"outcome": {"outcome": "rejected", "reason": "It is shown. Go on without."}}
        return await super().on_request(method, params)

    async def _ask(self, request: Message) -> Message:
        title = request.get("title") or "Cursor has a question"
        answer = await self.launch.report.ask(title, list(map(_field, request["questions"])))
        if answer is None:
            return {"outcome": "skipped"}
        answers = [{"questionId": id, "selectedOptionIds": [it]} for id, it in answer.items()]
        return {"outcome": "answered", "answers": answers}

    def _require_approvals(self) -> None:
        file = _config_folder(self.settings.environment) / "cli-config.json"
        mode = files.read(file).get("approvalMode", "allowlist")
        if mode != "allowlist":
            cause = f"With approvalMode {mode!r} in {file}, Cursor runs commands without asking."
            raise CliFailure("cli-error", f'{cause} Set it to "allowlist", or use full access.')


def _config_folder(environment: Mapping[str, str]) -> Path:
    if environment.get("XDG_CONFIG_HOME") and not environment.get("CURSOR_CONFIG_DIR"):
        return Path(environment["XDG_CONFIG_HOME"], "cursor")
    return files.folder(environment, "CURSOR_CONFIG_DIR", ".cursor")


def _field(question: Message) -> Field:
    options = [Option(value=it["id"], label=it["label"]) for it in question["options"]]
    return Field(id=question["id"], label=question["prompt"], options=options)
