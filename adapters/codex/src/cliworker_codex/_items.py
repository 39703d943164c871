"""Codex's items, as steps and as history."""

import shlex
from pathlib import PurePath

from cliworker.adapter import Message, Said
from cliworker.model.event import Step, StepKind, StepStatus

_STATUS: dict[str, StepStatus] = {
    "inProgress": "running",
    "completed": "done",
    "failed": "failed",
    "declined": "denied",
}


def step_of(item: Message, *, ended: bool = True) -> Step | None:
    """None for an item that is no use of a tool."""
    if (described := _describe(item)) is None:
        return None
    status = item.get("status") or ("completed" if ended else "inProgress")
    return Step(
        id=item["id"],
        kind=described[0],
        title=described[1],
        status=_STATUS.get(status, "unknown"),
        paths=_paths(item),
        output=_output(item),
    )


def said_in(item: Message) -> Said | None:
    if item["type"] == "userMessage":
        return Said("prompt", text_of(item["content"]))
    if item["type"] == "agentMessage":
        return Said("text", item["text"])
    step = step_of(item)
    return Said("step", step=step) if step else None


def text_of(content: str | list[Message]) -> str:
    if isinstance(content, str):
        return content
    return "\n".join(part["text"] for part in content if "text" in part)


def script_of(command: str) -> str:
    """What the model wrote, without the system shell that Codex wraps around it."""
    try:
        shell, flag, script = shlex.split(command)
    except ValueError:
        return command
    return script if flag in ("-lc", "-c") and _is_system_shell(PurePath(shell)) else command


def _is_system_shell(program: PurePath) -> bool:
    """The model can name any program as its shell, and allow rules must then see that name."""
    folders = ("/bin", "/usr/bin", "/usr/local/bin", "/opt/homebrew/bin")
    return program.name in ("bash", "zsh", "sh") and program.parent.as_posix() in folders


def _describe(item: Message) -> tuple[StepKind, str] | None:
    match item["type"]:
        case "commandExecution":
            return "command", script_of(item["command"])
        case "fileChange":
            return "edit", "Edit " + ", ".join(PurePath(path).name for path in _paths(item))
        case "mcpToolCall":
            return "other", f"{item['server']}.{item['tool']}"
        case "dynamicToolCall" | "collabAgentToolCall":
            return "other", item["tool"]
        case "subAgentActivity":
            return "other", f"Sub-agent {item['agentPath']} {item['kind']}"
        case "webSearch":
            return "fetch", f"Search the web for {item.get('query') or ''}".strip()
        case "imageView":
            return "read", f"View {item['path']}"
        case "imageGeneration":
            return "other", "Generate an image"
        case "sleep":
            return "command", "sleep"
    return None


def _paths(item: Message) -> list[str]:
    ends = ((it["path"], it["kind"].get("move_path")) for it in item.get("changes") or ())
    return [path for pair in ends for path in pair if path]


def _output(item: Message) -> str | None:
    match item:
        case {"aggregatedOutput": str(output)} | {"error": {"message": str(output)}}:
            return output
        case {"changes": list(changes)}:
            return "\n".join(change["diff"] for change in changes)
        case {"result": {"content": list(content)}}:
            return text_of(content)
    return None
