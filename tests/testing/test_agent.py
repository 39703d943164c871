import json
import os
import subprocess
import sys

import psutil
import pytest

from cliworker.testing import agent
from cliworker.testing.agent import say, script
from cliworker.testing.sandbox import Sandbox, is_alive, wait_until

posix_only = pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals and sessions")


class Client:
    """The least that can drive an ACP agent."""

    def __init__(self, box, **options):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        self.process = subprocess.Popen(agent.command(**options), env=box.env, **pipes)
        self.context = {"cwd": str(box.project), "mcpServers": []}
        self.updates = []

    def send(self, **message):
        self.process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self.process.stdin.flush()

    def receive(self):
        """The next message that is not an update, or None at the end of the output."""
        self.updates = []
        for message in map(json.loads, self.process.stdout):
            if message.get("method") != "session/update":
                return message
            self.updates.append(message["params"]["update"])
        return None

    def call(self, method, **params):
        self.send(id=0, method=method, params=self.context | params)
        return self.receive()

    def new(self):
        self.context["sessionId"] = self.call("session/new")["result"]["sessionId"]
        return self

    def begin(self, text):
        params = self.context | {"prompt": [{"type": "text", "text": text}]}
        self.send(id=0, method="session/prompt", params=params)

    def prompt(self, text):
        self.begin(text)
        return self.receive()

    def play(self, *actions):
        return self.prompt(script(*actions))

    def cancel(self):
        self.send(method="session/cancel", params=self.context)

    @property
    def text(self):
        said = [it for it in self.updates if it["sessionUpdate"] == "agent_message_chunk"]
        return "".join(update["content"]["text"] for update in said)


@pytest.fixture
def box(tmp_path):
    return Sandbox(tmp_path)


@pytest.fixture
def start(box):
    clients = []

    def start(**options):
        clients.append(Client(box, **options))
        return clients[-1]

    yield start
    for client in clients:
        with client.process:
            client.process.kill()


@pytest.fixture
def client(start):
    return start().new()


def pid_in(file):
    wait_until(file.exists)
    return int(file.read_text())


def test_a_plain_prompt_is_echoed_and_logged(client, box):
    assert client.prompt("你好")["result"] == {"stopReason": "end_turn"}
    assert (client.text, agent.prompts(box.home)) == ("echo: 你好", ["你好"])


def test_a_script_is_found_in_a_longer_prompt_and_may_quote_another(client):
    inner = script(say("inner"))
    client.prompt(f"Your task:\n{script(say(inner))}\nBe brief.")
    assert client.text == inner


@pytest.mark.parametrize("method", ["load", "resume", "fork"])
def test_another_process_continues_a_session(client, start, method):
    client.call("session/set_config_option", configId="model", value="large")
    client.prompt("first")
    other = start()
    other.context = client.context
    result = other.call(f"session/{method}")["result"]
    assert other.text == ("echo: first" if method == "load" else "")
    assert ("sessionId" in result) == (method == "fork")
    other.context |= result
    other.play(agent.report("history", "model"))
    assert json.loads(other.text) == {"history": ["first"], "model": "large"}


def test_sessions_are_listed_until_forgotten(client, box):
    client.prompt("first")
    assert [it["title"] for it in client.call("session/list")["result"]["sessions"]] == ["first"]
    agent.forget_sessions(box.home)
    assert client.call("session/load")["error"]["code"] == -32002


def test_an_effort_that_the_model_lacks_is_refused(client):
    reply = client.call("session/set_config_option", configId="effort", value="medium")
    assert reply["error"]["code"] == -32602


def test_a_capability_can_be_taken_away(start):
    client = start(without=["resume"])
    offered = client.call("initialize")["result"]["agentCapabilities"]["sessionCapabilities"]
    assert set(offered) == {"list", "fork"}
    assert client.call("session/resume")["error"]["code"] == -32601


def test_chunks_are_numbered(client):
    client.play(agent.chunks(1201))
    assert (len(client.updates), client.text.split()) == (1201, [str(n) for n in range(1201)])


def test_only_a_write_by_tool_names_its_file(client, box):
    client.play(agent.write("src/seen.txt", "a"), agent.write_by_shell("unseen.txt", "b"))
    assert [(box.project / name).read_text() for name in ("src/seen.txt", "unseen.txt")] == [
        "a",
        "b",
    ]
    assert "seen.txt" in str(client.updates)
    assert "unseen.txt" not in str(client.updates)


def test_commands_really_run(client):
    client.play(agent.shell("exit 3"), agent.say_output([sys.executable, "-c", "print(6 * 7)"]))
    assert (client.updates[1]["rawOutput"], client.text.strip()) == ({"exitCode": 3}, "42")


def test_thoughts_tools_and_usage_are_reported(client):
    reply = client.play(
        agent.thought("Hm."), agent.tool("Read", status="failed"), agent.usage(7, 2)
    )
    kinds = ["agent_thought_chunk", "tool_call", "tool_call_update", "usage_update"]
    assert [update["sessionUpdate"] for update in client.updates] == kinds
    assert reply["result"]["usage"]["totalTokens"] == 9


@pytest.mark.parametrize(
    ("option", "text"), [("allow_once", "allow_once!"), ("reject_once", "reject_once")]
)
@pytest.mark.parametrize(("subject", "kind"), [("command", "execute"), ("path", "edit")])
def test_a_permission_decides_what_follows(client, subject, kind, option, text):
    asked = client.play(agent.ask_permission(**{subject: "x"}, then=[say("!")]))
    assert asked["params"]["toolCall"]["kind"] == kind
    client.send(id=asked["id"], result={"outcome": {"outcome": "selected", "optionId": option}})
    client.receive()
    assert client.text == text


def test_the_answer_to_any_request_is_said(client):
    client.send(id=client.play(agent.request("x/unknown"))["id"], error={"code": -32601})
    client.receive()
    assert json.loads(client.text) == {"error": {"code": -32601}}


@pytest.mark.parametrize(
    "wait",
    [
        agent.stall(),
        agent.sleep(999),
        agent.wait_for_file("never"),
        agent.shell([sys.executable, "-c", "import time; time.sleep(999)"]),
    ],
)
def test_every_wait_can_be_cancelled(client, wait):
    client.begin(script(wait))
    client.cancel()
    assert client.receive()["result"] == {"stopReason": "cancelled"}
    assert client.prompt("again")["result"] == {"stopReason": "end_turn"}


@posix_only
def test_a_stubborn_agent_outlasts_every_polite_stop(client, box):
    client.begin(script(agent.ignore_stop(), agent.write_pid("pid"), agent.wait_for_file("go")))
    assert pid_in(box.project / "pid") == client.process.pid
    client.cancel()
    client.process.stdin.close()
    client.process.terminate()
    (box.project / "go").touch()
    assert client.receive()["result"] == {"stopReason": "end_turn"}


@posix_only
@pytest.mark.parametrize(
    ("how", "is_child", "same_session"),
    [("child", True, True), ("setsid", True, False), ("double-fork", False, False)],
)
def test_spawned_processes_outlive_the_agent(client, box, how, is_child, same_session):
    client.play(agent.spawn("pid", how))
    left = psutil.Process(pid_in(box.project / "pid"))
    try:
        assert (left.ppid() == client.process.pid) == is_child
        assert (os.getsid(left.pid) == os.getsid(0)) == same_session
        client.process.stdin.close()
        assert client.process.wait() == 0
        assert is_alive(left.pid)
    finally:
        left.kill()


def test_text_after_the_end_comes_late(client):
    reply = client.play(agent.end("refusal"), say("late"), agent.exit_with(3, "gone"))
    assert (reply["result"], client.text) == ({"stopReason": "refusal"}, "")
    assert (client.receive(), client.text) == (None, "late")
    assert (client.process.wait(), client.process.stderr.read()) == (3, b"gone")


def test_faults_can_come_around_the_session_id(start):
    assert start(before_session=[agent.auth_error()]).call("session/new")["error"]["code"] == -32000
    assert start(after_session=[agent.exit_with(7)]).new().process.wait() == 7


def test_it_can_act_as_a_one_shot_program(box):
    done = box.run(*agent.command(on_start=[agent.echo_stdin(), agent.exit_with()]), input="hi")
    assert (done.returncode, done.stdout) == (0, "hi")


def test_raw_bytes_and_long_lines_reach_stdout(client):
    client.begin(script(agent.raw(b"\xff\x1b[0m\n"), agent.long_line(), agent.endless_line()))
    assert client.process.stdout.readline() == b"\xff\x1b[0m\n"
    assert len(client.process.stdout.readline()) > 20_000_000
    assert client.process.stdout.read(1_000_000) == b"x" * 1_000_000


def test_a_broken_script_is_an_error_not_a_hang(client):
    assert "The script failed" in client.play(agent.report("mood"))["error"]["message"]
