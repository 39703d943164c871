"""Actions that only speak the protocol."""

from __future__ import annotations

import json
import os
import sys

from cliworker.testing.agent import _wire
from cliworker.testing.agent._script import action, play
from cliworker.testing.agent._turn import Cancelled, Turn, chunk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from cliworker.testing.agent._script import Action, File, Json

_BATCH = 500
_OPTIONS = [
    {"optionId": kind, "kind": kind, "name": kind.replace("_", " ").capitalize()}
    for kind in ("allow_once", "allow_always", "reject_once", "reject_always")
]


@action
def say(turn: Turn, text: str, *, session: str | None = None) -> None:
    """Send one chunk of the reply, or a chunk that belongs to another `session`."""
    if session:
        turn.update(chunk("agent_message", text), session)
    else:
        turn.say(text)


@action
def chunks(turn: Turn, count: int, *, pause: float = 0) -> None:
    """Say "0 ", "1 ", "2 " and so on, so that a lost or repeated chunk shows."""
    template = turn.frame(chunk("agent_message", "%d "))
    batch = 1 if pause else _BATCH
    for start in range(0, count, batch):
        numbers = range(start, min(start + batch, count))
        _wire.write(b"".join([template % number for number in numbers]))
        turn.said.append("%d " * len(numbers) % tuple(numbers))
        turn.wait(pause)


@action
def thought(turn: Turn, text: str) -> None:
    turn.update(chunk("agent_thought", text))


@action
def tool(
    turn: Turn, title: str, *, kind: str = "read", status: str = "completed", output: str = ""
) -> None:
    """Report a tool step that does nothing. With `status="in_progress"` it is left open."""
    turn.finish_tool(turn.start_tool(title, kind), status, output)


@action
def update(turn: Turn, body: Json, *, session: str | None = None) -> None:
    """Send any `session/update`."""
    turn.update(body, session)


@action
def usage(turn: Turn, input: int, output: int, *, window: int = 200_000) -> None:
    """Report the context's fill now, and the tokens when the turn ends."""
    total = input + output
    turn.update({"sessionUpdate": "usage_update", "used": total, "size": window})
    turn.result["usage"] = {"inputTokens": input, "outputTokens": output, "totalTokens": total}


@action
def end(turn: Turn, stop_reason: str = "end_turn") -> None:
    """End the turn now. Actions after this one still play, late."""
    turn.end(stop_reason)


@action
def report(turn: Turn, *names: str) -> None:
    """Say a JSON object of the named facts; with no names, of all but `env`."""
    facts = {
        "argv": sys.argv[1:],
        "cwd": os.getcwd(),
        "effort": turn.session.effort,
        "history": turn.session.history[:-1],
        "images": [block for block in turn.params["prompt"] if block["type"] == "image"],
        "model": turn.session.model,
        "pid": os.getpid(),
        "prompt": turn.session.history[-1],
        "session": turn.session.id,
    }
    known = {**facts, "env": dict(os.environ)}
    turn.say(json.dumps({name: known[name] for name in names or facts}))


@action
def request(turn: Turn, method: str, params: Json | None = None) -> None:
    """Send the client any request, and say its `result` or `error` as a JSON object."""
    reply = turn.ask(method, params or {})
    turn.say(json.dumps({key: reply[key] for key in ("result", "error") if key in reply}))


@action
def ask_permission(
    turn: Turn, *, command: str | None = None, path: File | None = None, then: Sequence[Action] = ()
) -> None:
    """Ask to run `command` or edit `path`. Say the chosen kind; if allowed, play `then`."""
    if path is None:
        call = turn.start_tool(str(command), "execute", "pending", rawInput={"command": command})
    else:
        where = {"path": os.path.abspath(path)}
        call = turn.start_tool(f"Edit {path}", "edit", "pending", rawInput=where, locations=[where])
    reply = turn.ask("session/request_permission", {"toolCall": call, "options": _OPTIONS})
    outcome = reply["result"]["outcome"]
    if outcome["outcome"] == "cancelled" and not turn.wire.stubborn:
        raise Cancelled
    decision = outcome.get("optionId", "cancelled")
    allowed = decision.startswith("allow")
    turn.finish_tool(call, "completed" if allowed else "failed")
    turn.say(decision)
    play(turn, then if allowed else ())
