"""Each limit is passed in earnest, on a service that may have 1 GiB of memory."""

import json
import os
import socket
import sys

import psutil
import pytest
from tests.desk import verdict
from tests.reliability.clis import add_clis
from tests.reliability.processes import address, client, service

from cliworker import limits
from cliworker.service.client import ServiceError
from cliworker.testing import agent
from cliworker.testing.agent import say, script
from cliworker.testing.sandbox import Sandbox, wait_until
from cliworker.workspace import limits as workspace_limits

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="It caps another process.")
slow = pytest.mark.matrix

CAP = 1024 * limits.MIB
PNG = b"\x89PNG\r\n\x1a\n"
_FLOOD = """
import os, sys, time
line, count, size, whose = sys.argv[1], int(sys.argv[2]), int(sys.argv[3]), sys.argv[4]
line = line.replace("PADDING", "x" * size) + "\\n"
with open(f"/proc/{os.getppid() if whose == 'parent' else 'self'}/fd/1", "w") as output:
    output.writelines(line.replace("NUMBER", str(n)) for n in range(count))
time.sleep(999 * (whose == "own"))
"""


def flood(message, count, size, whose):
    """A command that writes the message many times, to its `own` output or its `parent`'s."""
    return [sys.executable, "-ISc", _FLOOD, json.dumps(message), str(count), str(size), whose]


class Capped:
    def __init__(self, box):
        self.box, self.client = box, client(box)

    def call(self, method, /, **arguments):
        box = self.box
        caller = {"directory": str(box.project), "environment": box.env, "can_ask": True}
        request = {"caller": caller, "name": method, "arguments": arguments}
        return self.client.request("call", request)

    def start(self, prompt, **arguments):
        task = {"cli": "fake", "access": "read", "prompt": prompt, **arguments}
        return self.call("runs.start", **task)["worker"]

    def run(self, prompt, **arguments):
        return self.call("runs.status", worker=self.start(prompt, **arguments), wait=True)

    def updates(self, update, count, size):
        """The result of a turn in which the agent sends the update `count` times."""
        first = self.run("hello")
        params = {"sessionId": first["session"], "update": update}
        command = flood({"method": "session/update", "params": params}, count, size, "parent")
        prompt = script(agent.shell(command), say("Done."))
        self.call("runs.followup", worker=first["worker"], prompt=prompt)
        return self.call("runs.status", worker=first["worker"], wait=True)

    def pester(self, request, count):
        """Start an agent that makes the request `count` times, and reads no answer."""
        command = flood({"id": "NUMBER", **request}, count, 0, "own")
        deaf = {"protocol": "acp", "command": command, "access": {"read": []}}
        self.box.configure({"cli": {"deaf": deaf}})
        return self.start("hello", cli="deaf")

    def events(self, result, kind):
        lines = self.box.cliworker("log", result["worker"], "--json", "--raw").stdout.splitlines()
        return [event for event in map(json.loads, lines) if event["kind"] == kind]


@pytest.fixture(scope="module")
def capped(tmp_path_factory):
    with Sandbox(tmp_path_factory.mktemp("limits")) as box:
        add_clis(box)
        box.configure({"idle_timeout": 600})
        box.json("status")
        (process := service(box)).rlimit(psutil.RLIMIT_DATA, (CAP, CAP))
        yield Capped(box)
        assert service(box) == process
        assert "MemoryError" not in (box.cliworker_home / "state" / "service.log").read_text()


def is_past(result, words):
    return verdict(result) == ("failed", "protocol") and words in result["message"]


def chunk(kind, text):
    return {"sessionUpdate": f"agent_{kind}_chunk", "content": {"type": "text", "text": text}}


def nested(depth):
    return "[" * depth + "]" * depth


def sparse(file, size, start=b""):
    file.write_bytes(start)
    os.truncate(file, size)
    return str(file)


def test_the_longest_prompt_runs_and_a_longer_one_is_refused(capped):
    prompt = script(say("Done.")).ljust(limits.PROMPT_CHARS, "文")
    assert capped.run(prompt)["state"] == "completed"
    with pytest.raises(ServiceError, match="over 1,000,000 characters"):
        capped.start(prompt + "x")


def test_an_endless_request_is_refused(capped):
    with capped.client.connect() as call:
        call.send("call", {"padding": "x" * (limits.REQUEST_BYTES + limits.MIB)})
        with pytest.raises(ServiceError, match="limit of 64 MiB"):
            call.finish()


@pytest.mark.parametrize("said", [b"\xff\xfe\n", b"[]\n", b"[" * 4000 + b"\n", b"x" * 5000])
def test_a_hello_that_is_none_gets_no_answer(capped, said):
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(str(address(capped.box)))
        connection.sendall(said)
        assert connection.recv(1) == b""


def test_unknown_parameters_are_refused(capped):
    with pytest.raises(ServiceError, match="colour"):
        capped.client.request("tools", {"caller": {"directory": "/"}, "colour": "red"})


@pytest.mark.parametrize("cli", ["fake", *(pytest.param(c, marks=slow) for c in ("json", "jsonl"))])
def test_an_endless_line_fails(capped, cli):
    endless = "while True: os.write(1, b'x' * 65536)"
    result = capped.run(script(agent.endless_line()) if cli == "fake" else endless, cli=cli)
    assert is_past(result, "more than 64 MiB")


@slow
def test_an_endless_reply_fails_and_keeps_its_beginning(capped):
    result = capped.run("while True: os.write(1, b'x' * 65536)", cli="text")
    assert is_past(result, "a reply of 33,554,432 characters")
    assert len(result["reply"]) > limits.REPLY_CHARS - 65536 * 2


@pytest.mark.parametrize("count", [20_000, pytest.param(2_000_000, marks=slow)])
def test_output_at_full_speed_arrives_whole_while_others_are_served(capped, count):
    fast = capped.start(script(agent.chunks(count)))
    assert capped.run("hello")["state"] == "completed"
    reply = capped.call("runs.status", worker=fast, wait=True)["reply"]
    assert reply == "".join(f"{number} " for number in range(count))


@slow
@pytest.mark.parametrize(
    ("update", "size", "words"),
    [
        (chunk("thought", "PADDING"), 1_000_000, "characters of output"),
        ({"toolCallId": "NUMBER", "rawOutput": "PADDING"}, 1_000_000, "characters of output"),
        ({"toolCallId": "NUMBER"}, 0, "50,000 tool steps"),
        ({"toolCallId": "one", "title": "NUMBER"}, 0, "1,000,000 events"),
    ],
)
def test_endless_thoughts_and_steps_fail(capped, update, size, words):
    update = {"sessionUpdate": "tool_call", "status": "completed"} | update
    assert is_past(capped.updates(update, 10**9, size), words)


def test_long_noise_and_step_output_are_cut_and_fail_nothing(capped):
    step = {"sessionUpdate": "tool_call", "toolCallId": "one", "status": "completed"}
    result = capped.updates({**step, "rawOutput": "PADDING"}, 1, 1_000_000)
    [output] = (
        e["step"]["output"] for e in capped.events(result, "step") if e["step"]["id"] == "one"
    )
    assert "characters left out" in output
    assert len(output) < limits.STEP_OUTPUT_CHARS + 100
    noisy = capped.run("os.write(2, b'x' * 9_000_000); say(result='Done.')", cli="json")
    assert sum(len(e["text"]) for e in capped.events(noisy, "noise")) < limits.NOISE_CHARS + 100
    assert {result["state"], noisy["state"]} == {"completed"}


def test_requests_whose_answers_are_never_read_fail(capped):
    name = capped.pester({"method": "unknown"}, 10**9)
    assert is_past(capped.call("runs.status", worker=name, wait=True), "5,000 open requests")


def test_questions_past_the_limit_are_denied(capped):
    call = {"toolCallId": "NUMBER", "kind": "read", "title": "look"}
    params = {"toolCall": call, "options": [{"optionId": "yes", "kind": "allow_once"}]}
    params["sessionId"] = "any"
    name = capped.pester({"method": "session/request_permission", "params": params}, 150)
    wait_until(lambda: len(capped.call("runs.status", worker=name)["denials"]) == 50)
    assert len(capped.call("questions.list", worker=name)) == limits.OPEN_QUESTIONS
    capped.call("runs.stop", worker=name)


def test_json_may_nest_as_far_as_the_limit(capped):
    deepest = capped.run(script(say(nested(limits.NESTING))), schema={})
    assert json.dumps(deepest["output"]) == nested(limits.NESTING)
    for reply in (nested(limits.NESTING + 1), nested(230), nested(100_000), "1e999"):
        result = capped.run(script(say(reply)), schema={})
        assert verdict(result) == ("incomplete", "bad-output")


def test_a_schema_may_nest_as_far_as_the_limit(capped):
    schema = {}
    for _ in range(limits.NESTING - 1):
        schema = {"items": schema}
    assert capped.run(script(say(nested(60))), schema=schema)["state"] == "completed"
    with pytest.raises(ServiceError, match="more than 64 levels"):
        capped.start("hello", schema={"items": schema})


def test_a_message_that_nests_without_end_is_noise(capped):
    deep = agent.raw(b'{"a":' + b"[" * 100_000 + b"\n")
    assert capped.run(script(deep, say("Done.")))["reply"] == "Done."


def test_a_workers_queue_is_bounded(capped):
    name = capped.start(script(agent.stall()))
    for _ in range(limits.QUEUED_PER_WORKER):
        capped.call("runs.followup", worker=name, prompt="next")
    with pytest.raises(ServiceError, match="queues 100 runs at most"):
        capped.call("runs.followup", worker=name, prompt="next")
    assert capped.call("runs.stop", worker=name)["stopped"] == limits.QUEUED_PER_WORKER + 1


@slow
def test_all_active_runs_are_bounded(capped):
    names = [capped.start(script(agent.stall())) for _ in range(limits.ACTIVE_RUNS)]
    with pytest.raises(ServiceError, match="1000 runs are active"):
        capped.start("one more")
    for name in reversed(names):
        assert capped.call("runs.stop", worker=name)["stopped"] == 1


def test_too_much_attached_is_refused_without_being_read(capped):
    huge, image = sparse(capped.box.tmp / "huge", 4 * CAP), capped.box.tmp / "small.png"
    image.write_bytes(PNG)
    for task, words in [
        ({"files": [huge]}, "limit of 512 KiB"),
        ({"images": [sparse(capped.box.tmp / "huge.png", 4 * CAP, PNG)]}, "limit of 8 MiB"),
        ({"images": [str(image)] * (limits.IMAGES + 1)}, "4 images at most"),
        ({"files": [huge] * (limits.ATTACHMENTS + 1)}, "200 attachments at most"),
        ({"check": "true", "retries": limits.RETRIES + 1}, "retries: .* 20"),
    ]:
        with pytest.raises(ServiceError, match=words):
            capped.start("hello", **task)


def test_a_long_log_and_a_large_folder_are_attached_in_part(capped):
    (folder := capped.box.tmp / "many").mkdir()
    for number in range(limits.FOLDER_ENTRIES + 1):
        (folder / str(number)).touch()
    with open(sparse(capped.box.tmp / "a.log", 4 * CAP), "ab") as log:
        log.write(b"line\n" * limits.LOG_TAIL_BYTES)
    reply = capped.run("hello", files=[str(folder), log.name])["reply"]
    assert "its first 2,000 files" in reply
    assert "its last 65,535 of" in reply


@slow
@pytest.mark.parametrize(("count", "size"), [(limits.HISTORY_UPDATES + 1, 1), (9, limits.MIB)])
def test_too_long_a_history_is_not_adopted(capped, count, size):
    (sessions := capped.box.home / ".scripted-agent" / "sessions").mkdir(
        parents=True, exist_ok=True
    )
    records = [{"cwd": str(capped.box.project)}, *[{"role": "user", "text": "x" * size}] * count]
    (sessions / f"long{count}").write_text("".join(json.dumps(each) + "\n" for each in records))
    assert "history is over" in capped.box.json("adopt", "fake", f"long{count}")["error"]


@pytest.mark.parametrize(
    ("count", "size", "words"),
    [
        (1, 4 * CAP, "larger than 64 MiB"),
        (33, workspace_limits.FILE_BYTES, "more than 2,048 MiB"),
        pytest.param(workspace_limits.NEW_FILES + 1, 0, "more than 250,000 files", marks=slow),
    ],
)
def test_too_much_to_snapshot_is_named_and_the_run_goes_on(capped, count, size, words):
    (folder := capped.box.project / f"of {count}").mkdir()
    for number in range(count):
        sparse(folder / str(number), size)
    result = capped.run("hello", access="edit", dir=folder.name)
    assert result["state"] == "completed"
    assert words in " ".join(result["unmeasured"])
