import json
import sys

import psutil
import pytest
from tests.desk import Desk

from cliworker import open_host
from cliworker.testing.agent import ask_permission, say, script, wait_for_file, write_pid
from cliworker.testing.sandbox import is_alive, wait_until

KEEP = "import sys; print(sys.stdin.read(), end='', file=open(sys.argv[1], 'a'))"


@pytest.fixture
def notices(box):
    """Gives the notices so far. The file's name would not survive a shell."""
    (file := box.tmp / "$HOME; notices").touch()
    box.configure({"notice_command": [sys.executable, "-c", KEEP, str(file)]})
    return lambda: [json.loads(line) for line in file.read_text().splitlines()]


@pytest.mark.anyio
async def test_it_gets_each_wait_and_end_even_as_the_host_closes(box, notices):
    async with open_host(box.cliworker_home) as host:
        desk = Desk(host, box)
        name = await desk.start(script(ask_permission(command="ls"), say("好")), desk.chat())
        await desk.answer((await desk.question(name))["id"], {"decision": "once"})
        await desk.result(name)
    ended, waiting = sorted(notices(), key=lambda notice: notice["state"])
    assert (waiting["text"], "ls" in waiting["message"]) == ("fake-1 run 1: waiting", True)
    assert (ended["state"], ended["project"]) == ("completed", str(box.project))
    assert ended["reply"].endswith("好")


@pytest.mark.anyio
@pytest.mark.parametrize("command", [["no-such-program"], [sys.executable, "-c", "exit(3)"]])
async def test_its_failure_harms_no_run(desk, box, command):
    box.configure({"notice_command": command})
    assert (await desk.run("x" * 500_000))["state"] == "completed"
    assert (await desk.followup("fake-1", "hi"))["state"] == "completed"


def test_a_run_that_recovery_ends_counts(box, notices):
    began = box.tmp / "began"
    box.json("run", "fake", script(write_pid(began), wait_for_file(box.tmp / "never")), "--detach")
    wait_until(began.exists)
    psutil.Process(pid := box.json("service", "status")["pid"]).kill()
    wait_until(lambda: not is_alive(pid))
    box.configure({"idle_timeout": 0})
    box.json("status")
    assert [notice["reason"] for notice in wait_until(notices)] == ["service-died"]


@pytest.mark.matrix
def test_one_that_hangs_keeps_the_service_up_and_is_then_ended_with_its_children(box):
    pid = box.tmp / "pid"
    hang = ["sh", "-c", 'sleep 600 & echo $! > "$0"; wait', str(pid)]
    box.configure({"notice_command": hang, "idle_timeout": 0, "max_warm": 0})
    assert box.json("run", "fake", "hi")["state"] == "completed"
    child = int(wait_until(lambda: pid.exists() and pid.read_text()))
    service = box.json("service", "status")["pid"]
    wait_until(lambda: not is_alive(service))
    assert not is_alive(child)
    assert "notice command failed" in (box.cliworker_home / "state" / "service.log").read_text()
