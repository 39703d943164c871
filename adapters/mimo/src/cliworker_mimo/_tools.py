"""Tool parts and permission requests, as steps and approvals."""

import json
import re

from cliworker.adapter import Approval, Message
from cliworker.model.event import Step, StepKind, StepStatus

_KINDS: dict[str, StepKind] = {
    "bash": "command",
    **dict.fromkeys(("edit", "write", "apply_patch", "notebook_edit"), "edit"),
    **dict.fromkeys(("read", "view_image"), "read"),
    **dict.fromkeys(("glob", "grep"), "search"),
    **dict.fromkeys(("webfetch", "websearch", "codesearch"), "fetch"),
}
_GATE_PREFIX = re.compile(r"\A(:|Out-Null)\n")
_DENIED = re.compile(r"The user (rejected permission|has specified a rule)")


def step_of(part: Message, read_only: bool = False) -> Step:
    state = part["state"]
    arguments = state.get("input") or {}
    # A call to a tool that is not offered becomes a call to this one.
    invalid = part["tool"] == "invalid"
    name = str(arguments.get("tool", "") if invalid else part["tool"])
    kind = _KINDS.get(name, "other")
    path = arguments.get("file_path") or arguments.get("notebook_path")
    subject = arguments.get("pattern") or arguments.get("url") or arguments.get("query") or path
    status = "failed" if invalid and state["status"] == "completed" else _status(state)
    if status == "failed" and read_only and kind in ("command", "edit"):
        status = "denied"
    return Step(
        id=part["callID"],
        kind=kind,
        title=_command(part) or f"{name} {subject or ''}".strip(),
        status=status,
        paths=[str(path)] if path else _paths(state.get("metadata") or {}),
        output=state.get("output") or state.get("error"),
    )


def approval_of(request: Message, part: Message | None) -> Approval:
    """`part` is the tool call that asks. The request's own patterns hold only pieces of it."""
    permission, metadata = request["permission"], request.get("metadata") or {}
    step = part["callID"] if part else None
    title = f"{permission} {' '.join(it for it in request.get('patterns', ()) if it != '*')}"
    arguments = part["state"].get("input") if part else None
    if permission in ("bash", "bash_delete") and part and (command := _command(part)):
        directory = part["state"]["input"].get("workdir")
        return Approval(
            kind="command", title=command, step=step, command=command, directory=directory
        )
    if permission == "edit":
        paths, diff = _paths(metadata), metadata.get("diff") or ""
        return Approval(kind="edit", title=title, step=step, paths=paths, detail=diff)
    detail = json.dumps(arguments or metadata, ensure_ascii=False, indent=2)
    if permission in ("bash", "bash_delete"):
        return Approval(kind="command", title=title, step=step, detail=detail)
    kind: StepKind = "fetch" if _KINDS.get(permission) == "fetch" else "other"
    return Approval(kind=kind, title=title.strip(), step=step, tool=permission, detail=detail)


def _command(part: Message) -> str | None:
    command = (part["state"].get("input") or {}).get("command") if part["tool"] == "bash" else None
    return _GATE_PREFIX.sub("", command) if isinstance(command, str) else None


def _paths(metadata: Message) -> list[str]:
    if "files" in metadata:
        ends = ("filePath", "movePath")
        return [file[end] for file in metadata["files"] for end in ends if file.get(end)]
    return [metadata["filepath"]] if metadata.get("filepath") else []


def _status(state: Message) -> StepStatus:
    if state["status"] == "error":
        return "denied" if _DENIED.search(state.get("error") or "") else "failed"
    if state["status"] == "completed":
        return "failed" if (state.get("metadata") or {}).get("exit") else "done"
    return "running"
