import json
import os
import sqlite3
import stat
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from cliworker import Refused, open_host
from cliworker.home import Home
from cliworker.testing import agent
from cliworker.testing.agent import report, say, script, stall, write, write_pid
from cliworker.testing.sandbox import Sandbox, is_alive, wait_until


def service_pid(box):
    return box.json("service", "status")["pid"]


def pid_in(file):
    wait_until(file.exists)
    return int(file.read_text())


def address(box):
    return Path(json.loads((box.cliworker_home / "state" / "endpoint.json").read_text())["address"])


def test_racing_clients_start_one_service(box):
    command = [sys.executable, "-m", "cliworker", "run", "fake", "hi", "--access=read", "--json"]
    options = {
        "cwd": box.project,
        "env": box.env,
        "stdout": subprocess.PIPE,
        "stdin": subprocess.DEVNULL,
    }
    clients = [subprocess.Popen(command, **options) for _ in range(8)]
    results = [json.loads(client.communicate()[0]) for client in clients]
    assert {result["state"] for result in results} == {"completed"}
    assert len({result["worker"] for result in results}) == 8
    assert box.json("service", "status")["warm"] == 8


def test_the_service_goes_when_idle_and_leaves_no_socket(box):
    box.configure({"idle_timeout": 2, "warm_timeout": 0.1})
    box.json("run", "fake", "hi")
    socket, pid = address(box), service_pid(box)
    wait_until(lambda: not is_alive(pid))
    assert not socket.exists()
    assert box.json("service", "status") == {"running": False, "pid": None}
    assert box.json("status", "fake-1")["reply"] == "echo: hi"


def test_the_service_inherits_nothing_of_its_starter(box):
    box.json("status", env={"SOME_KEY": "sk-dummy-123456"})
    service = psutil.Process(service_pid(box))
    assert "SOME_KEY" not in service.environ()
    assert service.cwd() == "/"
    assert os.getpid() not in [parent.pid for parent in service.parents()]


def test_a_long_home_path_works(tmp_path):
    with Sandbox(tmp_path / ("long name " * 20)) as box:
        assert box.json("status") == []
        socket = address(box)
    assert not socket.parent.exists()


def test_state_is_private(box):
    box.json("run", "fake", script(write("a", "x"), agent.error("It broke")))
    state = box.cliworker_home / "state"
    modes = {path: stat.S_IMODE(path.stat().st_mode) for path in [state, *state.rglob("*")]}
    assert [path for path, mode in modes.items() if mode & 0o077] == []


def test_the_log_holds_no_prompt(box):
    box.json("run", "fake", "the zebra " + script(agent.error("the giraffe")))
    logged = (box.cliworker_home / "state" / "service.log").read_text()
    assert json.loads(logged.splitlines()[-1])["reason"] == "cli-error"
    assert "zebra" not in logged
    assert "giraffe" not in logged


def test_a_killed_service_leaves_no_process_and_loses_no_run(box):
    own, child = box.tmp / "own", box.tmp / "child"
    actions = [write("a", "x"), agent.spawn(child, "double-fork"), say("So far"), write_pid(own)]
    first = script(*actions, agent.ignore_stop(), stall())
    box.json("run", "fake", first, "--detach")
    box.json("followup", "fake-1", "queued", "--detach")
    pids = [pid_in(own), pid_in(child)]
    wait_until(lambda: "So far" in box.cliworker("log", "fake-1").stdout.splitlines())
    psutil.Process(service_pid(box)).kill()
    wait_until(lambda: not any(map(is_alive, pids)))
    died, unsent = (box.json("status", "fake-1", "--run", run) for run in "12")
    assert (died["state"], died["reason"], died["reply"]) == (
        "interrupted",
        "service-died",
        "So far",
    )
    assert [change["path"] for change in died["changes"]] == ["a"]
    assert (unsent["reason"], unsent["retryable"], died["retryable"]) == (
        "service-died",
        True,
        False,
    )
    resumed = box.json("followup", "fake-1", script(report("history")))
    assert (resumed["session"], json.loads(resumed["reply"])) == (
        died["session"],
        {"history": [first]},
    )


def test_stop_needs_force_while_a_run_is_active(box):
    box.json("run", "fake", script(write_pid(box.tmp / "pid"), stall()), "--detach")
    pids = [pid_in(box.tmp / "pid"), service_pid(box)]
    refused = box.cliworker("service", "stop")
    assert (refused.returncode, "--force" in refused.stderr) == (2, True)
    assert box.cliworker("service", "stop", "--force").returncode == 0
    assert not any(map(is_alive, pids))
    assert box.json("status", "fake-1")["state"] == "stopped"


def test_a_newer_client_replaces_the_service_once_no_run_is_active(box):
    box.json("run", "fake", script(agent.wait_for_file(box.tmp / "gate"), say("Done.")), "--detach")
    old = service_pid(box)
    newer = Home.at(str(box.cliworker_home)).client()
    newer.version = "1!99.0"
    assert newer.request("status", {})["pid"] == old
    (box.tmp / "gate").touch()
    assert box.json("status", "fake-1", "--wait")["state"] == "completed"
    box.json("status")
    assert service_pid(box) not in (None, old)


def test_a_new_plugin_replaces_the_service(box):
    box.env["PYTHONPATH"] = str(box.tmp)
    box.json("status")
    (info := box.tmp / "late-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: late\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[cliworker]\nlate = no_such_module\n")
    assert [each["plugin"] for each in box.json("doctor", "fake")["plugins"]] == ["late"]


def test_a_store_from_a_newer_version_is_refused_untouched(box):
    (box.cliworker_home / "state").mkdir()
    database = box.cliworker_home / "state" / "cliworker.db"
    with closing(sqlite3.connect(database)) as connection:
        connection.execute("PRAGMA user_version = 99")
    before = database.read_bytes()
    done = box.cliworker("status")
    assert done.returncode
    assert "newer cliworker" in done.stderr
    assert "Traceback" not in done.stderr
    assert database.read_bytes() == before


@pytest.mark.parametrize("disguise", ["", "env -u CLIWORKER_WORKER setsid"])
def test_a_worker_cannot_delegate(box, disguise):
    command = f"{disguise} {sys.executable} -m cliworker run fake again"
    result = box.json("run", "fake", script(agent.say_output(command)))
    assert "do not retry" in result["reply"]
    assert len(box.json("status")) == 1


@pytest.mark.anyio
async def test_one_host_has_a_home_at_a_time(box):
    async with open_host(box.cliworker_home):
        assert "open_host" in box.cliworker("status").stderr
    box.json("status")
    with pytest.raises(Refused, match="Another cliworker"):
        async with open_host(box.cliworker_home):
            pass


@pytest.mark.anyio
@pytest.mark.parametrize(("home", "advice"), [("", "Name a folder"), ("file", "another folder")])
async def test_a_home_that_is_no_folder_is_refused(tmp_path, monkeypatch, home, advice):
    monkeypatch.chdir(tmp_path)
    (file := tmp_path / "file").touch()
    with pytest.raises(Refused, match=advice):
        async with open_host(home):
            pass
    assert list(tmp_path.iterdir()) == [file]
