"""Answers to what Codex asks during a turn."""

import json

from cliworker.adapter import Approval, Field, Message, Option, Reporter, RpcError
from cliworker_codex._items import script_of
from cliworker_codex._turn import Turn


async def answer(method: str, params: Message, turn: Turn, report: Reporter) -> Message:
    match method:
        case "item/commandExecution/requestApproval":
            return _decision(await report.approve(_command(params, turn)))
        case "item/fileChange/requestApproval":
            return _decision(await report.approve(_edit(params, turn)))
        case "item/permissions/requestApproval":
            granted = await report.approve(_permissions(params))
            return {"permissions": params["permissions"] if granted else {}, "scope": "turn"}
        case "item/tool/requestUserInput":
            answers = await report.ask("Codex asks", [_field(it) for it in params["questions"]])
            return {"answers": {id: {"answers": [text]} for id, text in (answers or {}).items()}}
        case "mcpServer/elicitation/request":
            return await _elicit(params, turn, report)
    raise RpcError.unknown(method)


def _decision(allowed: bool) -> Message:
    return {"decision": "accept" if allowed else "decline"}


def _command(params: Message, turn: Turn) -> Approval:
    script = script_of(params.get("command") or "")
    turn.asking_to_run(script)
    network = params.get("networkApprovalContext")
    # Input for a running command, or a connection, is not a command that a rule could vouch for.
    is_command = bool(script) and not network and params.get("kind", "command") == "command"
    return Approval(
        kind="command",
        title=f"Connect to {network['host']}" if network else script or "Run a command",
        step=params["itemId"],
        command=script if is_command else None,
        directory=params.get("cwd"),
        detail=params.get("reason") or "",
    )


def _edit(params: Message, turn: Turn) -> Approval:
    """The request names no files: they came with the item."""
    if (step := turn.steps.get(params["itemId"])) is None:
        return Approval(kind="other", title="Change files", detail=params.get("reason") or "")
    paths = [*step.paths, *filter(None, [params.get("grantRoot")])]
    title = "Edit " + ", ".join(paths)
    return Approval(kind="edit", title=title, step=step.id, paths=paths, detail=step.output or "")


def _permissions(params: Message) -> Approval:
    wanted = json.dumps(params["permissions"], indent=2, ensure_ascii=False)
    detail = "\n".join(filter(None, (params.get("reason"), wanted)))
    title = "Widen the sandbox for this turn"
    return Approval(kind="other", title=title, step=params["itemId"], detail=detail)


def _field(question: Message) -> Field:
    options = [
        Option(value=it["label"], label=it["label"], description=it.get("description", ""))
        for it in question.get("options") or ()
    ]
    takes_text = bool(question.get("isOther")) or not options
    if question.get("isSecret"):
        raise RpcError(-32602, "cliworker stores answers, so it does not ask for secrets")
    return Field(
        id=question["id"], label=question["question"], options=options, takes_text=takes_text
    )


async def _elicit(params: Message, turn: Turn, report: Reporter) -> Message:
    """Codex asks about an MCP tool this way. A server's own form is declined."""
    meta, server = params.get("_meta") or {}, params["serverName"]
    if meta.get("codex_approval_kind") != "mcp_tool_call":
        report.note(f"Declined a form from the MCP server {server}: {params.get('message')}")
        return {"action": "decline"}
    running = [it for it in turn.steps.values() if it.status == "running"]
    calls = [it for it in running if it.kind == "other" and it.title.startswith(f"{server}.")]
    call = calls[0] if len(calls) == 1 else None
    approval = Approval(
        kind="other",
        title=call.title if call else params["message"],
        step=call.id if call else None,
        tool=call.title if call else None,
        detail=json.dumps(meta.get("tool_params"), indent=2, ensure_ascii=False),
    )
    allowed = await report.approve(approval)
    return {"action": "accept", "content": {}} if allowed else {"action": "decline"}
