"""Answers to Claude Code's permission requests."""

import json

from cliworker.adapter import Approval, Field, Message, Option, Reporter
from cliworker_claude._tools import step_of

NETWORK = "SandboxNetworkAccess"
ALLOW = {"behavior": "allow"}


async def answer(request: Message, report: Reporter) -> Message:
    if request["tool_name"] == "AskUserQuestion":
        return await _ask(request["input"], report)
    if request.get("requires_user_interaction"):
        return _deny("This tool needs Claude Code's own interface, which is not open.")
    if await report.approve(_approval(request)):
        return ALLOW
    return _deny("Permission was not given. Do not try to do the same another way.")


def _deny(message: str) -> Message:
    return {"behavior": "deny", "message": message}


def _approval(request: Message) -> Approval:
    tool, arguments, id = request["tool_name"], request["input"], request.get("tool_use_id")
    if tool == NETWORK:
        host = arguments["host"]
        return Approval(kind="fetch", title=f"Connect to {host}", step=id, tool=f"network:{host}")
    step = step_of(id or "", tool, arguments)
    if step.kind == "command":
        # Allow rules read POSIX shell syntax.
        command = arguments.get("command") if tool == "Bash" else None
        detail = arguments.get("description") or ""
        return Approval(kind="command", title=step.title, step=id, command=command, detail=detail)
    return Approval(
        kind="read" if step.kind == "search" else step.kind,
        title=step.title,
        step=id,
        paths=list(filter(None, [*step.paths, request.get("blocked_path")])),
        tool=tool if step.kind in ("other", "fetch") else None,
        detail=json.dumps(arguments, indent=2, ensure_ascii=False),
    )


async def _ask(arguments: Message, report: Reporter) -> Message:
    questions = {str(number): it for number, it in enumerate(arguments["questions"], 1)}
    given = await report.ask("Claude Code asks", [_field(id, it) for id, it in questions.items()])
    if given is None:
        return _deny("Nobody is there to answer. Use your own judgement, and say what you chose.")
    answers = {it["question"]: given[id] for id, it in questions.items() if id in given}
    return {**ALLOW, "updatedInput": {**arguments, "answers": answers}}


def _field(id: str, question: Message) -> Field:
    options = [
        Option(value=it["label"], label=it["label"], description=it.get("description", ""))
        for it in question.get("options") or ()
    ]
    return Field(id=id, label=question["question"], options=options, takes_text=True)
