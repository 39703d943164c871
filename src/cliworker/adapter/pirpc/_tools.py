"""What a tool call does, judged by its name and arguments."""

import json
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cliworker.adapter.channel import Message
from cliworker.adapter.turn import Approval
from cliworker.model.event import StepKind

_KINDS: dict[str, StepKind] = {
    "bash": "command",
    "powershell": "command",
    "eval": "command",
    "edit": "edit",
    "write": "edit",
    "read": "read",
    "ls": "read",
    "find": "search",
    "glob": "search",
    "grep": "search",
    "web_search": "fetch",
}
# What the CLIs rewrite before they open a path: homes, mentions, tags, URLs and archive members.
_REWRITTEN = re.compile(r"^[~@¶\s]|^\[.*\]\s*$|(?<!^[A-Za-z]):|:(?![\\/])")


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    arguments: Message

    @property
    def kind(self) -> StepKind:
        return _KINDS.get(self.name, "other")

    @property
    def title(self) -> str:
        if self.kind == "command" and "command" in self.arguments:
            return str(self.arguments["command"])
        subjects = (self.arguments.get(key) for key in ("pattern", "path", "query"))
        return " ".join([self.name, *(it for it in subjects if isinstance(it, str))])

    @property
    def paths(self) -> list[str]:
        path = self.arguments.get("path")
        return [path] if self.kind in ("edit", "read") and isinstance(path, str) else []

    @property
    def only_looks(self) -> bool:
        looks = self.kind in ("read", "search") or self.name == "todo"
        # OMP reads such a path by running a command on that host.
        return looks and "ssh://" not in json.dumps(self.arguments).lower()

    def approval(self, directory: Path) -> Approval:
        """Only what is certain is filled in, since rules and the project's bounds go by it."""
        kind: StepKind = self.kind if self.kind in ("command", "edit", "fetch") else "other"
        exact = kind == "command" and "command" in self.arguments and not self.arguments.get("env")
        cwd = self.arguments.get("cwd")
        return Approval(
            kind=kind,
            title=self.title,
            step=self.id,
            command=self.title if exact else None,
            directory=str(directory / cwd) if isinstance(cwd, str) else None,
            paths=self._written(directory) if kind == "edit" else (),
            tool=None if kind in ("command", "edit") else self.name,
            detail="" if exact else json.dumps(self.arguments, ensure_ascii=False, indent=2),
        )

    def _written(self, directory: Path) -> list[str]:
        """Nothing, if the call may touch more than the file that it names."""
        is_patch = "input" in self.arguments or "_input" in self.arguments
        renames = any("rename" in edit for edit in self.arguments.get("edits") or ())
        plain = [it for it in self.paths if it.isprintable() and not _REWRITTEN.search(it)]
        if is_patch or renames or not plain:
            return []
        # After a symbolic link, `..` leads elsewhere for the system than for Node.
        path = str(directory / plain[0])
        return list(dict.fromkeys([os.path.normpath(path), path]))


def tool_call(id: str, name: str, arguments: Any) -> ToolCall:
    return ToolCall(id, name, arguments if isinstance(arguments, dict) else {})


def text_of(content: str | list[Message] | None) -> str:
    if isinstance(content, str):
        return content
    return "".join(block["text"] for block in content or () if block.get("type") == "text")
