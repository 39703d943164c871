import json
import subprocess
import sys
from pathlib import Path

import anyio
import psutil
import pytest
from mcp.shared.exceptions import MCPError
from tests.bridges.mcp.client import connect

from cliworker.testing.agent import say, script, wait_for_file, write
from cliworker.testing.sandbox import is_alive, wait_until

pytestmark = pytest.mark.anyio

SLOW = script(say("Begun. "), write("begun", ""), wait_for_file("go"), say("Ended."))
KILLABLE = """
import anyio, pathlib, sys, types, os
from tests.bridges.mcp.client import connect

async def main():
    async with connect(types.SimpleNamespace(env=dict(os.environ), project=sys.argv[1])) as chat:
        await chat.start(sys.argv[2], wait=600)

anyio.run(main)
"""


async def until(predicate):
    return await anyio.to_thread.run_sync(wait_until, predicate)


async def test_it_offers_every_plugins_tools_within_the_limit(box, example_plugin):
    async with connect(box, env={"PYTHONPATH": example_plugin}) as chat:
        tools = await chat.tools()
        await chat.client.call_tool("notes_add", {"text": "Buy milk"})
        assert "'prompt' is a required" in await chat.call("start", cli="fake", fails=True)
        assert "Did you mean" in await chat.call("strat", fails=True)
    assert (box.project / "NOTES.txt").read_text() == "Buy milk\n"
    ours = [tool for tool in tools if tool.name != "notes_add"]
    assert {"cliworker_start", "cliworker_followup"} < {tool.name for tool in ours}
    sent = [tool.model_dump(by_alias=True, exclude_none=True) for tool in ours]
    assert len(json.dumps(sent, separators=(",", ":"))) <= 4400


def test_a_worker_outlives_a_killed_client(box):
    command = [sys.executable, "-c", KILLABLE, box.project, SLOW]
    with subprocess.Popen(command, env=box.env, cwd=Path(__file__).parents[3]) as client:
        wait_until((box.project / "begun").exists)
        servers = psutil.Process(client.pid).children()
        client.kill()
    assert servers
    wait_until(lambda: not any(is_alive(server.pid) for server in servers))
    (box.project / "go").touch()
    result = box.json("status", "fake-1", "--wait")
    assert result["state"] == "completed"
    assert result["reply"].split() == ["Begun.", "Ended."]


async def test_a_cancelled_call_leaves_the_worker_and_its_end_rides_on_one_later_reply(box):
    async with connect(box) as chat:
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(chat.start, SLOW)
            await until((box.project / "begun").exists)
            tasks.cancel_scope.cancel()
        assert '"state":"running"' in await chat.call("status", worker="fake-1")
        (box.project / "go").touch()
        assert "Ended." in await chat.start("The second writer waits its turn.")
        assert "fake-1" not in await chat.call("followup", worker="fake-2", prompt="hi", wait=60)


async def test_it_holds_the_service_rides_out_its_death_and_lets_it_be_stopped(box):
    box.configure({"idle_timeout": 0})
    async with connect(box) as chat:
        await chat.tools()
        pid = box.json("service", "status")["pid"]

        async def kill_midway():
            await until((box.project / "begun").exists)
            psutil.Process(pid).kill()

        async with anyio.create_task_group() as tasks:
            tasks.start_soon(kill_midway)
            assert "service went away" in await chat.start(SLOW, fails=True)
        await until(lambda: box.json("service", "status")["running"])
        assert "service-died" in await chat.call("status", worker="fake-1")

        box.cliworker("service", "stop")
        await anyio.sleep(1.5)  # Longer than the bridge waits before it would reconnect.
        assert not box.json("service", "status")["running"]
        assert "fake-1" in await chat.call("status")
    await until(lambda: not box.json("service", "status")["running"])


async def test_a_service_that_cannot_start_is_a_clear_error(box):
    (box.cliworker_home / "state").mkdir()
    (box.cliworker_home / "state" / "cliworker.db").write_bytes(b"Not a database. " * 100)
    async with connect(box) as chat:
        with pytest.raises(MCPError, match="service cannot start"):
            await chat.tools()
        assert "service cannot start" in await chat.call("status", fails=True)


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_inside_a_worker_it_offers_nothing_and_starts_nothing(box, mode):
    async with connect(box, mode=mode, env={"CLIWORKER_WORKER": "1"}) as chat:
        assert await chat.tools() == []
    assert not (box.cliworker_home / "state").exists()


async def test_a_client_that_starts_elsewhere_names_the_project(box):
    (other := box.root / "my shop").mkdir()
    async with connect(box, "--directory", str(other)) as chat:
        await chat.start(script(write("here", "x"), say("Done.")))
    assert (other / "here").exists()
    refused = box.cliworker("mcp", "--directory", "missing")
    assert (refused.returncode, "not a folder" in refused.stderr) == (2, True)
