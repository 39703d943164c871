"""The gateway methods that exist for the panel."""

import sys
from base64 import b64decode
from contextlib import contextmanager

import pytest

from cliworker.home import Home
from cliworker.service.client import ServiceError
from cliworker.testing.agent import end, say, script, stall, write
from cliworker.testing.sandbox import is_alive, wait_until

posix = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no embedded terminal.")


class Gateway:
    def __init__(self, box, **caller):
        self._client = Home.at(str(box.cliworker_home)).client()
        self._caller = {"directory": str(box.project), "environment": box.env, "can_ask": True}
        self._caller |= caller

    def call(self, name, /, **arguments):
        return self._client.request("call", self._params(name, arguments))

    @contextmanager
    def stream(self, name, /, **arguments):
        with self._client.open("stream", self._params(name, arguments)) as opened:
            yield opened.items()

    def overview(self, **query):
        with self.stream("overview.watch", **query) as items:
            return next(items)

    def names(self, **query):
        return [worker["name"] for worker in self.overview(**query)["workers"]]

    def _params(self, name, arguments):
        return {"caller": self._caller, "name": name, "arguments": arguments}


def test_the_overview_is_searched_filtered_and_limited(box):
    box.json("run", "fake", script(stall()), "--name=busy", "--access=read", "--detach")
    box.json("run", "fake", "ПОЧИНИ 100% of it", "--name=old")
    box.json("run", "fake", script(end("refusal")), "--name=failed")
    chat = Gateway(box, harness="dsh", chat="1")
    chat.call("runs.start", cli="fake", prompt="Hello.", name="chat")
    chat.call("runs.status", worker="chat", wait=True)

    assert chat.names() == ["busy", "chat", "failed", "old"]
    assert chat.names(scope="conversation") == ["chat"]
    assert chat.names(search="почини %") == ["old"]
    assert chat.names(filter="running") == ["busy"]
    assert chat.names(filter="unfinished") == ["failed"]
    assert chat.names(filter="done") == ["chat", "old"]
    assert chat.names(limit=1) == ["busy", "chat"]
    assert (chat.overview(limit=2)["more"], chat.overview(limit=3)["more"]) == (True, False)
    assert [each["name"] for each in chat.overview(trash=True, opened=2)["opened"]] == ["old"]
    assert chat.overview(opened=99)["opened"] == []
    elsewhere = Gateway(box, directory=str(box.home))
    assert (elsewhere.names(), len(elsewhere.names(scope="all"))) == ([], 4)


def test_the_overview_follows_a_run_and_carries_no_reply(box):
    box.json("run", "fake", "Hello.")
    with Gateway(box).stream("overview.watch") as overviews:
        box.json("followup", "fake-1", script(write("a.txt", "a"), say("Confidential.")))
        for overview in overviews:
            assert "Confidential" not in str(overview)
            if (run := overview["workers"][0]["run"])["files"]:
                break
    assert (run["run"], run["state"], run["files"]) == (2, "completed", 1)


def test_project_defaults_are_checked_then_used(box):
    gateway = Gateway(box)
    with pytest.raises(ServiceError, match="no effort"):
        gateway.call("choices.put", cli="fake", model="small", effort="medium")
    chosen = {"model": "large", "effort": "medium", "role": "reviewer", "access": "read"}
    gateway.call("choices.put", cli="fake", **chosen)
    assert gateway.call("choices.get", cli="fake") == chosen
    result = box.json("run", "fake", "Hello.")
    assert (result["model"], result["effort"], result["access"]) == ("large", "medium", "read")


def test_an_empty_effort_unsets_it_for_a_model_that_lacks_it(box):
    box.json("run", "fake", "Hello.", "--model=large", "--effort=medium")
    gateway = Gateway(box)
    gateway.call("runs.followup", worker="fake-1", prompt="Again.", model="small", effort="")
    selection = gateway.call("overview.worker", worker="fake-1")["selection"]
    assert (selection["model"], selection["effort"]) == ("small", None)


def log_in_with(box, shell):
    """The adapter adds its own `login`, which the shell takes for its name."""
    box.configure({"cli": {"codex": {"command": ["/bin/sh", "-c", shell]}}})
    return Gateway(box).stream("terminal.open", cli="codex", action="login", columns=90, rows=20)


def read_until(items, wanted):
    seen = b""
    while wanted not in seen:
        seen += b64decode(next(items)["output"])
    return seen


@posix
def test_a_login_has_a_real_terminal_and_is_not_recorded(box):
    gateway = Gateway(box)
    flow = 'echo "$0 $(stty size)" > /dev/tty; read key; echo "got $key $(stty size)"; exit 3'
    with log_in_with(box, flow) as items:
        id = next(items)["id"]
        read_until(items, b"login 20 90")
        gateway.call("terminal.resize", id=id, columns=70, rows=10)
        gateway.call("terminal.write", id=id, text="sésame-1234\r")
        read_until(items, "got sésame-1234 10 70".encode())
        assert list(items)[-1] == {"exit": 3}
    files = [file for file in box.cliworker_home.rglob("*") if file.is_file()]
    assert not [file for file in files if b"same-1234" in file.read_bytes()]


@posix
def test_closing_the_terminal_ends_all_that_it_started(box):
    with log_in_with(box, "trap '' HUP; sleep 600 & echo $$ $! started; wait") as items:
        next(items)
        pids = [int(pid) for pid in read_until(items, b"started").split()[:2]]
        assert all(map(is_alive, pids))
    wait_until(lambda: not any(map(is_alive, pids)))


def test_the_terminal_runs_only_a_login_or_a_logout_and_only_for_a_person(box):
    for caller, action in [
        ({}, "sh"),
        ({"actor": "model"}, "login"),
        ({"can_ask": False}, "login"),
    ]:
        opening = Gateway(box, **caller).stream("terminal.open", cli="codex", action=action)
        with pytest.raises(ServiceError, match=r"action|person"), opening as items:
            next(items)
