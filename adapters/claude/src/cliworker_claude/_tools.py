"""Claude Code's tool calls, as steps."""

from cliworker.adapter import Message
from cliworker.model.event import Step, StepKind

EDITORS = ("Edit", "Write", "NotebookEdit")
SHELLS = ("Bash", "PowerShell")

_KINDS: dict[str, StepKind] = {
    **dict.fromkeys(EDITORS, "edit"),
    **dict.fromkeys(SHELLS, "command"),
    **dict.fromkeys(("Grep", "Glob"), "search"),
    **dict.fromkeys(("WebFetch", "WebSearch"), "fetch"),
    "Read": "read",
}
_PATHS = ("file_path", "notebook_path", "path")
_SUBJECTS = ("pattern", *_PATHS, "url", "query", "skill", "description")


def step_of(id: str, tool: str, arguments: Message) -> Step:
    """The arguments are the model's, so they may be anything."""
    texts = {key: value for key, value in arguments.items() if isinstance(value, str) and value}
    kind = _KINDS.get(tool, "other")
    subject = next((texts[key] for key in _SUBJECTS if key in texts), "")
    title = texts.get("command", tool) if kind == "command" else f"{tool} {subject}".strip()
    paths = [texts[key] for key in _PATHS if key in texts and kind in ("edit", "read", "search")]
    return Step(id=id, kind=kind, title=title, paths=paths)


def blocks_of(content: str | list[Message] | None) -> list[Message]:
    return [{"type": "text", "text": content}] if isinstance(content, str) else content or []


def text_of(content: str | list[Message] | None) -> str:
    return "\n".join(block["text"] for block in blocks_of(content) if block["type"] == "text")
