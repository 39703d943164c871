"""Harnesses, the service, keepers and CLIs are killed. Real processes all through."""

import json
import os
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psutil
import pytest
from tests.desk import verdict
from tests.reliability.processes import address, client, pid_in, processes_of, service

from cliworker.testing import agent
from cliworker.testing.agent import say, script, stall, wait_for_file, write, write_pid
from cliworker.testing.sandbox import is_alive, wait_until

_HARNESS = """
import os, sys
from cliworker.home import Home
chat, *prompts = sys.argv[1:]
caller = {"directory": os.getcwd(), "environment": dict(os.environ), "harness": "h", "chat": chat}
client = Home.find().client()
held = client.open("hold", {})
for prompt in prompts:
    arguments = {"cli": "fake", "prompt": prompt, "access": "read", "wait": 600}
    request = {"caller": caller, "name": "cliworker_start", "arguments": arguments}
    client.request("call_tool", request)
"""


@contextmanager
def harness(box, chat, *prompts):
    """It starts a worker for each prompt and waits for it. The block's end kills its group."""
    command = [sys.executable, "-c", _HARNESS, chat, *prompts]
    with subprocess.Popen(command, cwd=box.project, env=box.env, start_new_session=True) as process:
        try:
            yield
        finally:
            os.killpg(process.pid, 9)


def gated(box, name):
    return script(write_pid(box.tmp / name), wait_for_file(box.tmp / "gate"), say(f"Done {name}."))


def next_step(box, chat):
    caller = {"directory": str(box.project), "harness": "h", "chat": chat}
    return client(box).request("pre_step", {"caller": caller, "message": "thanks"})


pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="It kills process groups.")


def test_a_killed_harnesss_work_finishes_is_told_once_and_leaves_nothing(box):
    box.configure({"idle_timeout": 0.2, "warm_timeout": 1})
    with harness(box, "one", "idle", gated(box, "busy")):
        pid_in(box.tmp / "busy")
    (box.tmp / "gate").touch()
    wait_until(lambda: not processes_of(box))
    assert not list(box.cliworker_home.rglob("*.sock"))
    [notice] = next_step(box, "one")
    assert "fake-2 ended run 1: completed" in notice
    assert "Done busy." in notice
    assert next_step(box, "one") == []


def test_closing_one_harness_leaves_the_others_worker_and_both_records(box):
    with harness(box, "stays", gated(box, "a")):
        pids = [pid_in(box.tmp / "a")]
        with harness(box, "goes", gated(box, "b")):
            pids.append(pid_in(box.tmp / "b"))
        assert [each["state"] for each in box.json("status")] == ["running"] * 2
        assert all(map(is_alive, pids))
        (box.tmp / "gate").touch()
        assert {each["reply"] for each in box.json("status", "--wait")} == {"Done a.", "Done b."}


def test_a_killed_service_leaves_no_one_shot_cli_and_its_session_resumes(box):
    prompt = "say(id='s', result='So far'); time.sleep(999)"
    box.json("run", "jsonl", prompt, "--detach", "--access=read")
    wait_until(lambda: "So far" in box.cliworker("log", "jsonl-1").stdout.splitlines())
    service(box).kill()
    wait_until(lambda: not processes_of(box))
    died = box.json("status", "jsonl-1")
    assert (verdict(died), died["reply"]) == (("interrupted", "service-died"), "So far")
    assert (
        box.json("followup", "jsonl-1", "say(result=sys.argv[1:])")["reply"] == '["--resume", "s"]'
    )


@pytest.mark.parametrize("victim", ["cli", "keeper"])
@pytest.mark.anyio
async def test_a_killed_cli_or_keeper_is_a_crash_that_leaves_no_command(desk, victim):
    own, child = desk.box.tmp / "own", desk.box.tmp / "child"
    actions = [agent.spawn(child, "double-fork"), say("So far"), write_pid(own), stall()]
    await desk.start(script(*actions), access="read")
    cli = psutil.Process(int(await desk.file(own)))
    (cli if victim == "cli" else cli.parent()).kill()
    result = await desk.result("fake-1")
    assert (verdict(result), result["reply"]) == (("failed", "crashed"), "So far")
    assert not any(map(is_alive, [cli.pid, int(await desk.file(child))]))
    assert (await desk.followup("fake-1", "go on"))["session"] == result["session"]


def test_a_private_copys_work_outlasts_a_crash_the_trash_and_time(box):
    box.configure({"trash_days": 1e-9, "snapshot_days": 1e-9})
    actions = [write("untracked", "work"), write_pid(box.tmp / "pid"), stall()]
    box.json("run", "fake", script(*actions), "--isolate", "--detach")
    work = Path(psutil.Process(pid_in(box.tmp / "pid")).cwd(), "untracked")
    service(box).kill()
    assert box.cliworker("remove", "fake-1").returncode == 0
    box.cliworker("service", "stop")
    assert box.run(sys.executable, "-c", _TIDY, box.cliworker_home).returncode == 0
    assert work.read_text() == "work"
    for command in ("restore", "discard"):
        assert box.cliworker(command, "fake-1").returncode == 0
    assert not work.exists()


_TIDY = """
import sys, time, anyio, cliworker
from cliworker.runtime.retention import tidy
async def main():
    async with cliworker.open_host(sys.argv[1]) as host:
        await tidy(host.parts, time.time() + 1)
anyio.run(main)
"""


def test_a_command_that_loses_its_accepted_run_does_not_call_it_refused(box):
    command = [sys.executable, "-m", "cliworker", "run", "fake", gated(box, "a"), "--access=read"]
    with subprocess.Popen(command, cwd=box.project, env=box.env, stderr=subprocess.PIPE) as waiting:
        pid_in(box.tmp / "a")
        service(box).kill()
        said = waiting.communicate(timeout=60)[1].decode()
    assert waiting.returncode == 1
    assert "was accepted" in said or "The service ended during the run" in said


def test_the_service_serves_though_its_starter_died(box):
    with subprocess.Popen(client(box).start, env=box.env, stdout=subprocess.PIPE) as starter:
        starter.stdout.close()
    process = wait_until(lambda: service(box))
    assert box.json("service", "status")["pid"] == process.pid


def test_a_cli_takes_nothing_from_the_callers_open_input(box):
    reader, writer = os.pipe()
    with open(reader, "rb", buffering=0) as input, open(writer, "wb", buffering=0) as typing:
        typing.write(b"for the harness")
        command = [
            sys.executable,
            "-m",
            "cliworker",
            "run",
            "json",
            "say(result='Done.')",
            "--json",
        ]
        output = subprocess.check_output(
            command, stdin=input, cwd=box.project, env=box.env, timeout=60
        )
        assert json.loads(output)["reply"] == "Done."
        assert input.read(100) == b"for the harness"


@pytest.mark.skipif(sys.platform != "linux", reason="It sets another process's limits.")
def test_running_out_of_descriptors_ends_no_worker(box):
    box.json("run", "fake", gated(box, "a"), "--detach", "--access=read")
    pid_in(box.tmp / "a")
    process = service(box)
    process.rlimit(psutil.RLIMIT_NOFILE, (64, 64))
    with ExitStack() as connections:
        for _ in range(80):
            connections.enter_context(socket.socket(socket.AF_UNIX)).connect(address(box))
        wait_until(lambda: process.num_fds() == 64)
    (box.tmp / "gate").touch()
    assert box.json("status", "fake-1", "--wait")["state"] == "completed"


def test_a_client_that_stops_reading_slows_no_worker(box):
    prompt = script(wait_for_file(box.tmp / "gate"), agent.long_line(5_000_000), say("Done."))
    box.json("run", "fake", prompt, "--detach", "--access=read")
    watch = {"name": "events.watch", "arguments": {"worker": "fake-1"}}
    with client(box).open("stream", {"caller": {"directory": str(box.project)}, **watch}) as stuck:
        (box.tmp / "gate").touch()
        assert box.json("followup", "fake-1", "next")["reply"] == "echo: next"
        events = [event for batch in stuck.items() for event in batch["events"]]
    assert sum(len(e["text"]) for e in events if (e["kind"], e["run"]) == ("text", 1)) == 5_000_005
