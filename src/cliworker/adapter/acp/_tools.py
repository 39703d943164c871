"""Tool calls, which agents describe a piece at a time."""

import json
import re
import shlex
from typing import ClassVar

from cliworker.adapter.channel import Message
from cliworker.adapter.turn import Approval
from cliworker.model.event import StepKind, StepStatus

_KINDS: dict[str, StepKind] = {
    "read": "read",
    "edit": "edit",
    "delete": "edit",
    "move": "edit",
    "search": "search",
    "execute": "command",
    "fetch": "fetch",
}
_STATUSES: dict[str, StepStatus] = {"completed": "done", "failed": "failed"}
_OUTPUT_KEYS = ("output", "stdout", "stderr", "content", "message", "error")


class ToolCall:
    """Everything that the agent has said so far about one use of a tool."""

    refusal: ClassVar[re.Pattern[str] | None] = None
    """How an edit or a command fails when the agent's policy forbids it. ACP has no word."""

    def __init__(self, id: str) -> None:
        self.id = id
        self.fields: Message = {}
        self.denied = False
        self.granted: Approval | None = None

    def merge(self, update: Message) -> None:
        news = {key: value for key, value in update.items() if value is not None}
        # A request for permission may repeat only some of the arguments.
        if "sessionUpdate" not in news and isinstance(news.get("rawInput"), dict):
            news["rawInput"] = self.input | news["rawInput"]
        self.fields |= news

    @property
    def ended(self) -> bool:
        return self.fields.get("status") in _STATUSES

    @property
    def kind(self) -> StepKind:
        return _KINDS.get(self.fields.get("kind", ""), "other")

    @property
    def status(self) -> StepStatus:
        """Some agents call a refused tool completed, so our own record comes first."""
        return "denied" if self.denied else _STATUSES.get(self.fields.get("status", ""), "running")

    @property
    def input(self) -> Message:
        arguments = self.fields.get("rawInput")
        return arguments if isinstance(arguments, dict) else {}

    @property
    def command(self) -> str | None:
        """Exactly what would run, if the agent says."""
        command = self.input.get("command") if self.kind == "command" else None
        if isinstance(command, list):
            return shlex.join(map(str, command))
        return command if isinstance(command, str) else None

    @property
    def directory(self) -> str | None:
        keys = ("cwd", "workdir", "directory", "dir_path")
        return next((str(self.input[key]) for key in keys if self.input.get(key)), None)

    @property
    def title(self) -> str:
        return self.command or str(self.fields.get("title") or self.name or "")

    @property
    def paths(self) -> list[str]:
        places = [*self.fields.get("locations", ()), *self.contents("diff")]
        paths = dict.fromkeys(str(place["path"]) for place in places if place.get("path"))
        return [] if self.kind == "command" else list(paths)

    @property
    def name(self) -> str | None:
        name = self.fields.get("name") or self.fields.get("_meta", {}).get("toolName")
        return name if isinstance(name, str) else None

    @property
    def text(self) -> str:
        blocks = (item.get("content") or {} for item in self.contents("content"))
        return "\n".join(block["text"] for block in blocks if block.get("text"))

    @property
    def output(self) -> str | None:
        raw = self.fields.get("rawOutput")
        values = map(raw.get, _OUTPUT_KEYS) if isinstance(raw, dict) else [raw]
        return self.text or "\n".join(it for it in values if it and isinstance(it, str)) or None

    @property
    def blocked(self) -> bool:
        failed = self.status == "failed" and self.kind in ("edit", "command")
        return bool(failed and self.refusal and self.refusal.match(self.output or ""))

    def contents(self, type: str) -> list[Message]:
        return [item for item in self.fields.get("content", ()) if item.get("type") == type]

    def approval(self) -> Approval:
        paths = self.paths
        if self.fields.get("kind") == "move" and len(paths) < 2:
            paths = []  # The other end is unknown, and may be outside the project.
        return Approval(
            kind="read" if self.kind == "search" and paths else self.kind,
            title=self.title or "an unnamed tool",
            step=self.id,
            command=self.command,
            directory=self.directory,
            paths=paths if self.kind in ("read", "search", "edit") else (),
            tool=self.name if self.kind in ("fetch", "other") else None,
            detail=self.command or self._changes() or self._arguments() or self.text,
        )

    def _changes(self) -> str:
        return "\n".join(f"{it.get('path')}\n{it.get('newText')}" for it in self.contents("diff"))

    def _arguments(self) -> str:
        return json.dumps(self.input, ensure_ascii=False, indent=2) if self.input else ""
