import json

import anyio
import pytest

from cliworker import Refused
from cliworker.testing import agent
from cliworker.testing.agent import report, say, script, wait_for_file, write_pid
from cliworker.testing.sandbox import is_alive

pytestmark = pytest.mark.anyio


@pytest.fixture
def gate(box):
    return box.tmp / "gate"


@pytest.fixture
def held(gate):
    return script(wait_for_file(gate), say("Done."))


async def pid_of(desk, worker, **arguments):
    return json.loads((await desk.followup(worker, script(report("pid")), **arguments))["reply"])[
        "pid"
    ]


async def test_follow_ups_queue_in_order(desk, gate, held):
    worker = await desk.start(held)
    sent = [await desk.send(worker, prompt, steer=True) for prompt in ("second", "third")]
    assert [each["delivery"] for each in sent] == ["queued", "queued"]
    assert (await desk.status(worker))["run"] == 1
    gate.touch()
    assert (await desk.result(worker))["reply"] == "echo: third"
    assert agent.prompts(desk.box.home) == [held, "second", "third"]


async def test_stop_also_ends_what_was_queued(desk, held):
    worker = await desk.start(held)
    await desk.send(worker, "never sent")
    assert (await desk.call("runs.stop", worker=worker))["stopped"] == 2
    for run in (1, 2):
        result = await desk.status(worker, run=run)
        assert result["state"] == "stopped"
        assert "must not start it again" in result["message"]
    assert "never sent" not in agent.prompts(desk.box.home)
    assert "never sent" in [event.get("text") for event in await desk.events(worker)]


async def test_writers_in_nested_directories_take_turns_and_readers_pass(desk, gate, held):
    for name in ("a", "b"):
        (desk.box.project / name).mkdir()
    first = await desk.start(held, dir="a")
    assert (await desk.run("beside it", dir="b"))["state"] == "completed"
    above = await desk.start("above it")
    await desk.until(above, "queued", f"Waits for {first}, which writes in")
    assert (await desk.run("look", access="read"))["state"] == "completed"
    assert (await desk.status(above))["state"] == "queued"
    gate.touch()
    assert (await desk.result(above))["state"] == "completed"


async def test_the_limit_holds_and_a_new_one_applies_without_a_restart(desk, held):
    desk.box.configure({"max_running": 1})
    await desk.start(held, access="read")
    second = await desk.start("next", access="read")
    await desk.until(second, "queued", "free slot")
    await desk.call("config.set", key=["max_running"], value=2)
    assert (await desk.result(second))["state"] == "completed"


async def test_a_process_stays_warm_until_its_settings_change(desk):
    await desk.run("first")
    warm = await pid_of(desk, "fake-1")
    assert await pid_of(desk, "fake-1") == warm
    assert await pid_of(desk, "fake-1", model="large", effort="medium") != warm
    assert not is_alive(warm)
    await desk.call("runs.stop", worker="fake-1")
    resumed = json.loads((await desk.followup("fake-1", script(report())))["reply"])
    assert (resumed["model"], resumed["effort"], resumed["history"][0]) == (
        "large",
        "medium",
        "first",
    )


@pytest.mark.parametrize("limit", [{"max_warm": 1}, {"warm_timeout": 0.1}])
async def test_warm_processes_are_bounded(desk, limit):
    desk.box.configure(limit)
    pid = json.loads((await desk.run(script(report("pid"))))["reply"])["pid"]
    await desk.run("another")
    with anyio.fail_after(30):
        while is_alive(pid):
            await anyio.sleep(0.02)
    assert await pid_of(desk, "fake-1") != pid


async def test_a_warm_process_that_died_is_resumed(desk):
    import psutil

    await desk.run("first")
    process = psutil.Process(await pid_of(desk, "fake-1"))
    process.kill()
    await anyio.to_thread.run_sync(process.wait)
    assert (await desk.followup("fake-1", "again"))["reply"] == "echo: again"


@pytest.mark.parametrize("how", ["setsid", "double-fork"])
async def test_background_commands_end_with_their_turn(desk, how):
    pid = desk.box.tmp / "pid"
    assert (await desk.run(script(agent.spawn(pid, how), say("Done."))))["state"] == "completed"
    assert not is_alive(int(pid.read_text()))


async def test_stop_ends_a_cli_that_ignores_it(desk):
    own, child = desk.box.tmp / "own", desk.box.tmp / "child"
    actions = [agent.ignore_stop(), agent.spawn(child, "setsid"), write_pid(own), agent.sleep(999)]
    worker = await desk.start(script(*actions))
    pids = [int(await desk.file(path)) for path in (own, child)]
    assert (await desk.call("runs.stop", worker=worker))["result"]["state"] == "stopped"
    assert not any(map(is_alive, pids))


async def test_names_are_unique_and_never_matched_loosely(desk):
    await desk.run("one", name="fake-2")
    assert [await desk.start("hi"), await desk.start("hi")] == ["fake-1", "fake-3"]
    with pytest.raises(Refused, match="is taken"):
        await desk.start("two", name="fake-2")
    with pytest.raises(Refused, match="cannot be a name"):
        await desk.start("two", name="../x")
    with pytest.raises(Refused, match="no worker named 'FAKE-2'"):
        await desk.status("FAKE-2")
    elsewhere = desk.caller(directory=desk.box.tmp)
    assert await desk.start("two", elsewhere, name="fake-2") == "fake-2"


async def test_rename_remove_and_restore_keep_the_session(desk):
    session = (await desk.run("first"))["session"]
    await desk.call("workers.rename", worker="fake-1", name="登录")
    assert (await desk.status("登录"))["worker"] == "登录"
    await desk.call("workers.remove", worker="登录")
    assert await desk.call("runs.list") == []
    with pytest.raises(Refused, match="restore"):
        await desk.send("登录", "again")
    await desk.call("workers.restore", worker="登录")
    assert (await desk.followup("登录", "again"))["session"] == session


async def test_a_busy_worker_cannot_be_removed(desk, held):
    with pytest.raises(Refused, match="is busy"):
        await desk.call("workers.remove", worker=await desk.start(held))
