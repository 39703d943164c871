"""Puts every tool that can change something to the runtime.

Grok runs `touch` and whatever the person's rules allow without asking, and no flag changes that
over ACP. A hook that the client registers comes before all of those.
"""

import anyio

from cliworker.adapter import Message, Reporter
from cliworker.adapter.acp import AcpSession, ToolCall

_LONGEST_HOOK = 600
HOOKS = {"PreToolUse": [{"hookCallbackIds": ["cliworker"], "timeout": _LONGEST_HOOK}]}

_HARMLESS = (
    "read_file",
    "list_dir",
    "grep",
    "web_search",
    "todo_write",
    "ask_user_question",
    "exit_plan_mode",
    "search_tool",
    "skill",
    "scheduler_list",
    "get_command_or_subagent_output",
    "kill_command_or_subagent",
)
_KINDS = {"write": "edit", "search_replace": "edit", "run_terminal_command": "execute"}


async def check(session: AcpSession, event: Message) -> Message:
    if event["toolName"] in _HARMLESS:
        return {"decision": "continue"}
    if event["toolName"] == "enter_plan_mode":
        return {"decision": "deny", "systemMessage": "Plan mode is not available. Go on without."}
    call, report = _described(session, event), session.launch.report
    # A subagent's tools come here too. Only a work tree for it would change anything.
    if call.name == "spawn_subagent" and call.input.get("isolation") in (None, "none"):
        call.granted = call.approval()
    if await _allowed(session, call, report):
        return {"decision": "continue"}
    return {"decision": "deny", "systemMessage": "Permission was not given."}


async def _allowed(session: AcpSession, call: ToolCall, report: Reporter) -> bool:
    # A hook that times out lets the tool run, so we must answer first.
    with anyio.move_on_after(_LONGEST_HOOK - 60):
        return bool(await session.permissions.decide(call, report))
    call.denied = True
    report.denial(f"{call.title} (no answer in time)", call.id)
    return False


def _described(session: AcpSession, event: Message) -> ToolCall:
    name = event["toolName"]
    call = session.updates.merged({"toolCallId": event["toolUseId"], "name": name})
    # Input that is too long comes as the start of its JSON, which a person can still judge.
    cut = event.get("toolInputTruncated")
    call.merge({"rawInput": {"begins": event["toolInput"]} if cut else event["toolInput"]})
    path = call.input.get("file_path")
    call.merge({"kind": _KINDS.get(name), "title": f"{name} {path}" if path else name})
    if path and call.kind == "edit":
        call.merge({"locations": [{"path": path}]})
    return call
