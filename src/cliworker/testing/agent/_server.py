"""The ACP methods. Requests are served one at a time, in order."""

from __future__ import annotations

import os
import sys
from queue import SimpleQueue

from cliworker.testing.agent._launch import offers, script_at
from cliworker.testing.agent._script import find, play
from cliworker.testing.agent._sessions import Session
from cliworker.testing.agent._turn import Cancelled, Turn, chunk
from cliworker.testing.agent._wire import RpcError, Wire

VERSION = "1.0.0"

_open_sessions: dict[str, Session] = {}


def main() -> None:
    if "--version" in sys.argv:
        print(f"scripted-agent {VERSION}")
        return
    wire = Wire()
    _play_at("start", Turn(wire, {}, SimpleQueue()))
    wire.listen()
    while True:
        request, inbox = wire.requests.get()
        _serve(request["method"], Turn(wire, request, inbox))


def _serve(method: str, turn: Turn) -> None:
    try:
        if method not in _METHODS or not offers(method.removeprefix("session/")):
            raise RpcError(-32601, f"Method not found: {method}")
        _METHODS[method](turn)
    except Cancelled:
        turn.end("cancelled")
    except RpcError as error:
        turn.answer(error=error.body)
    except Exception as error:
        turn.answer(error=RpcError(-32603, f"The script failed: {error!r}").body)


def _play_at(moment: str, turn: Turn) -> None:
    play(turn, find(script_at(moment)) or [])


def _initialize(turn: Turn) -> None:
    capabilities = {
        "loadSession": offers("load"),
        "promptCapabilities": {"image": offers("image")},
        "sessionCapabilities": {name: {} for name in ("list", "resume", "fork") if offers(name)},
    }
    turn.answer(
        result={
            "protocolVersion": 1,
            "agentCapabilities": capabilities,
            "agentInfo": {"name": "scripted-agent", "version": VERSION},
            "authMethods": [],
        }
    )


def _new(turn: Turn) -> None:
    _open(turn, Session.create(turn.params["cwd"]))


def _fork(turn: Turn) -> None:
    _open(turn, Session.create(turn.params["cwd"], like=Session.load(turn.params["sessionId"])))


def _resume(turn: Turn) -> None:
    _open(turn, Session.load(turn.params["sessionId"]))


def _load(turn: Turn) -> None:
    session = Session.load(turn.params["sessionId"])
    for message in session.messages:
        turn.update(chunk(f"{message['role']}_message", message["text"]), session.id)
    _open(turn, session)


def _open(turn: Turn, session: Session) -> None:
    turn.session, session.cwd = session, turn.params["cwd"]
    _play_at("before-session", turn)
    _open_sessions[session.id] = session
    new = {} if session.id == turn.params.get("sessionId") else {"sessionId": session.id}
    turn.answer(result={**new, "configOptions": session.options()})
    _play_at("after-session", turn)


def _list(turn: Turn) -> None:
    sessions = [
        {"sessionId": session.id, "cwd": session.cwd, "title": "".join(session.history[:1])[:80]}
        for session in Session.all()
        if turn.params.get("cwd") in (None, session.cwd)
    ]
    turn.answer(result={"sessions": sessions})


def _set_option(turn: Turn) -> None:
    session = _opened(turn.params["sessionId"])
    session.choose(turn.params["configId"], turn.params["value"])
    turn.answer(result={"configOptions": session.options()})


def _prompt(turn: Turn) -> None:
    turn.session = _opened(turn.params["sessionId"])
    text = "\n".join(block["text"] for block in turn.params["prompt"] if block["type"] == "text")
    turn.session.take_prompt(text)
    os.chdir(turn.session.cwd)
    if (actions := find(text)) is None:
        turn.say(f"echo: {text}")
    else:
        play(turn, actions)
    turn.end("end_turn")


def _opened(id: str) -> Session:
    if id not in _open_sessions:
        raise RpcError(-32002, f"Session not found: {id}")
    return _open_sessions[id]


_METHODS = {
    "initialize": _initialize,
    "session/new": _new,
    "session/load": _load,
    "session/resume": _resume,
    "session/fork": _fork,
    "session/list": _list,
    "session/set_config_option": _set_option,
    "session/prompt": _prompt,
}
