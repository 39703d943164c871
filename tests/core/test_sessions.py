import pytest

from cliworker import Refused
from cliworker.adapter import Program
from cliworker.testing import agent
from cliworker.testing.agent import exit_with, script, wait_for_file


def elsewhere(box, *arguments):
    """A session that this cliworker has never heard of."""
    home = box.root / "other"
    home.mkdir()
    (home / "config.toml").write_bytes((box.cliworker_home / "config.toml").read_bytes())
    env = {"CLIWORKER_HOME": str(home)}
    try:
        return box.json("run", "fake", *arguments, env=env)["session"]
    finally:
        box.cliworker("service", "stop", env=env)


def test_an_adopted_session_brings_its_history_but_not_as_new_output(box):
    assert box.json("adopt", "fake") == []
    session = elsewhere(box, "An old question")
    assert session in box.cliworker("adopt", "fake").stdout
    assert "no session 'zz'" in box.json("adopt", "fake", "zz")["error"]
    box.json("adopt", "fake", session[:8], "--name", "old")
    assert "> An old question\necho: An old question" in box.cliworker("log", "old").stdout
    assert "already belongs to the worker old" in box.json("adopt", "fake", session)["error"]
    result = box.json("followup", "old", "New")
    assert (result["run"], result["session"], result["reply"]) == (1, session, "echo: New")


def test_a_failure_to_list_is_no_empty_list(box):
    box.configure({"cli": {"fake": {"command": agent.command(on_start=[exit_with(3, "Broke")])}}})
    done = box.cliworker("adopt", "fake")
    assert (done.returncode, "Broke" in done.stderr) == (2, True)


def test_a_fork_has_the_history_and_a_session_of_its_own(box):
    original = box.json("run", "fake", "First", "--model", "large")
    assert box.json("fork", "fake-1")["name"] == "fake-1-1"
    forked = box.json("followup", "fake-1-1", "Second")
    assert forked["model"] == "large"
    assert forked["session"] not in (None, original["session"])
    assert "echo: First\n> Second" in box.cliworker("log", "fake-1-1").stdout
    assert box.json("followup", "fake-1", "Third")["session"] == original["session"]


@pytest.mark.anyio
async def test_only_an_idle_worker_with_a_session_in_the_project_forks(desk, box):
    await desk.call("lanes.add", name="new", cli="fake")
    await desk.run("hi", name="isolated", isolate=True)
    await desk.run("hi", name="busy")
    await desk.send("busy", script(wait_for_file(box.tmp / "never")))
    for name, why in (("new", "no session yet"), ("isolated", "private copy"), ("busy", "busy")):
        with pytest.raises(Refused, match=why):
            await desk.call("sessions.fork", worker=name)


@pytest.mark.anyio
async def test_open_runs_the_clis_own_interface_and_holds_the_worker(desk, box):
    session = (await desk.run("hi"))["session"]
    opening = desk.host.stream(desk.caller(), "sessions.open", {"worker": "fake-1"})
    with pytest.raises(Refused, match="no interface"):
        await anext(opening)

    desk.host.clis.get("fake").adapter.program = Program(
        names=(), install="", open=("--resume={session}",)
    )
    opening = desk.host.stream(desk.caller(), "sessions.open", {"worker": "fake-1"})
    program = (await anext(opening))["run"]
    assert (program["command"][-1], program["directory"]) == (
        f"--resume={session}",
        str(box.project),
    )
    with pytest.raises(Refused, match="held by `cliworker open`"):
        await desk.send("fake-1", "hi")
    await opening.aclose()
    assert (await desk.followup("fake-1", "hi"))["session"] == session
