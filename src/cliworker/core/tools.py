"""The tools that start, watch and stop workers. Every word of a schema costs each model request."""

from typing import Any

import anyio

from cliworker.core.followup import follow_up
from cliworker.core.reach import find_worker
from cliworker.core.requests import FollowUp, Start
from cliworker.core.start import plan_start, start
from cliworker.core.stopping import stop
from cliworker.core.tool_schema import choice, parameters, text
from cliworker.core.waiting import current_run, open_questions, put_question, wait_for_run
from cliworker.extension import Job, Tool, ToolReply
from cliworker.host import Host
from cliworker.model.caller import Caller
from cliworker.model.run import Run
from cliworker.runtime.summary import reply_page, summarize
from cliworker.validation import validate

_REPLY_CHARS = 6000
_LISTED = 12
_DELIVERIES = {
    "started": "Sent.",
    "queued": "Queued behind the worker's current run.",
    "steered": "Joined the running turn.",
}


async def _start(host: Host, caller: Caller, arguments: dict[str, Any]) -> ToolReply:
    seconds = arguments.pop("wait", 0)
    plan = await plan_start(host, caller, validate(Start, arguments))
    run = await start(host, plan)
    chosen = plan.chosen.selection
    using = ", ".join(filter(None, [chosen.model, chosen.effort, f"{chosen.access} access"]))
    opening = f"Started {run.worker} with {plan.chosen.source} ({using})."
    return await _reply(host, caller, run, seconds, opening)


async def _followup(host: Host, caller: Caller, arguments: dict[str, Any]) -> ToolReply:
    seconds = arguments.pop("wait", 0)
    sent = await follow_up(host, caller, validate(FollowUp, arguments))
    return await _reply(host, caller, sent.run, seconds, _DELIVERIES[sent.delivery])


async def _reply(host: Host, caller: Caller, run: Run, seconds: float, opening: str) -> ToolReply:
    # The run now exists, so this call must not be repeated: a question is left to `status`.
    run = await wait_for_run(
        host, caller, run.worker_id, run.run, seconds=seconds, until_question=True
    )
    lines = [opening, summarize(run, _REPLY_CHARS)]
    if caller.read_only:
        lines.insert(1, "Plan or read-only mode caps it at read access.")
    if run.ended_at:
        return ToolReply(text="\n".join(lines))
    if open_questions(host, [run.worker_id]):
        lines.append("It waits on the person. Call cliworker_status now: that asks them.")
    else:
        lines.append("You are told when it ends. To wait for that, give cliworker_status a wait.")
    return ToolReply(text="\n".join(lines), job=Job(id=run.job, label=run.worker))


async def _status(host: Host, caller: Caller, arguments: dict[str, Any]) -> str:
    seconds, number = arguments.get("wait", 0), arguments.get("run")
    if caller.answers:
        await host.runtime.answers_taken_up()
    if "worker" not in arguments:
        return await _overview(host, caller, seconds)
    worker = find_worker(host, caller, arguments["worker"]).id
    if "offset" in arguments:
        return reply_page(current_run(host, worker, number), arguments["offset"], _REPLY_CHARS * 3)
    run = await wait_for_run(host, caller, worker, number, seconds=seconds, until_question=True)
    put_question(host, caller, [worker])
    return summarize(run, _REPLY_CHARS)


async def _overview(host: Host, caller: Caller, seconds: float) -> str:
    """In full, each end that this conversation has not heard of; the rest in a line each."""
    conversation = caller.conversation

    def active() -> list[Run]:
        return [run for run in host.runtime.active() if run.conversation == conversation]

    def has_news() -> bool:
        return not active() or bool(host.inbox.pending(conversation))

    with host.inbox.expecting(conversation, {run.worker_id for run in active()}):
        with anyio.move_on_after(seconds):
            await host.runtime.until(lambda: has_news() or open_questions(host, _ids(active())))
        put_question(host, caller, _ids(active()))
        news = host.inbox.take(conversation, held_too=True)
    lines = [notice.text for notice in news]
    lines += (summarize(run, 0) for run in active()[:_LISTED])
    shown = {notice.worker for notice in news} | _ids(active())
    for worker in host.store.workers.latest(conversation=conversation, limit=_LISTED):
        if worker.id not in shown and (run := host.runtime.run(worker.id)):
            lines.append(f"{worker.name}: {' '.join(filter(None, [run.state, run.reason]))}")
    return "\n".join(lines) or "This conversation has no workers."


def _ids(runs: list[Run]) -> set[int]:
    return {run.worker_id for run in runs}


async def _stop(host: Host, caller: Caller, arguments: dict[str, Any]) -> str:
    worker = find_worker(host, caller, arguments["worker"])
    stopped = await stop(host, caller, worker)
    if not stopped:
        return f"{worker.name} was not running."
    current, *queued = stopped
    summary = summarize(current, 1000)
    return f"{summary}\nQueued runs stopped too: {len(queued)}." if queued else summary


_FLAG = {"type": "boolean"}
_TEXTS = {"type": "array", "items": text()}
_WAIT = {"type": "number", "minimum": 0, "maximum": 86400, "description": "seconds to wait"}

TOOLS = [
    Tool(
        "cliworker_start",
        "Run a coding CLI as a named background worker, when the person asks for that CLI. It "
        "knows nothing of this chat: write a whole task. Pass model, effort, role or access only "
        "if the person said them; the tool asks for the rest. Only state completed means done.",
        parameters(
            ["cli", "prompt"],
            cli=text("such as codex or claude"),
            prompt=text(),
            name=text(),
            model=text(),
            effort=text(),
            role=text("name or text"),
            access=choice("read", "edit", "full"),
            dir=text(),
            files={**_TEXTS, "description": "files, folders or images to attach"},
            diff=text("attach: uncommitted, a git ref or a worker"),
            accept={**_TEXTS, "description": "acceptance criteria"},
            check=text("name of a configured check"),
            schema={"type": "object", "description": "JSON Schema for the reply"},
            isolate={**_FLAG, "description": "work in a private copy"},
            wait=_WAIT,
        ),
        _start,
    ),
    Tool(
        "cliworker_status",
        "Report one worker or all of yours, and put their pending approvals to the person. With "
        "wait it blocks until one ends or needs the person: never poll.",
        parameters(
            [],
            worker=text(),
            wait=_WAIT,
            run={"type": "integer", "minimum": 1},
            offset={"type": "integer", "minimum": 0, "description": "read on in a long reply"},
        ),
        _status,
        read_only=True,
    ),
    Tool(
        "cliworker_followup",
        "Send a worker or lane its next prompt, in the same session. If it is busy this queues, "
        "or with steer joins the running turn.",
        parameters(
            ["worker", "prompt"],
            worker=text(),
            prompt=text(),
            files=_TEXTS,
            diff=text(),
            accept=_TEXTS,
            steer=_FLAG,
            new_session=_FLAG,
            wait=_WAIT,
        ),
        _followup,
    ),
    Tool(
        "cliworker_stop",
        "Stop a worker, and what is queued for it.",
        parameters(["worker"], worker=text()),
        _stop,
    ),
]
