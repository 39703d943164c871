import json
from functools import partial
from pathlib import Path

import pytest

from cliworker import Refused
from cliworker.testing import agent
from cliworker.testing.agent import report, say, script, write


def test_a_lane_keeps_one_session_across_projects_and_returns_artifacts(box):
    (ignore := box.home / ".config/git/ignore").parent.mkdir(parents=True)
    ignore.write_text("out/\n*.pdf\n")
    lane = box.json("lane", "add", "docs", "fake", "--duty", "Write the manual")
    folder = Path(lane["directory"])
    work = script(write("out/a.pdf", "x"), write("notes.txt", "y"), say("Done."))
    first = box.json("followup", "docs", work)
    assert first["artifacts"] == [str(folder / "out" / "a.pdf")]
    assert list(box.project.iterdir()) == [box.project / ".git"]

    second = box.json("followup", "docs", script(write("out/b.md", "z"), say("Ok")), cwd=box.tmp)
    assert second["session"] == first["session"]
    assert second["artifacts"] == [str(folder / "out" / "b.md")]
    assert ["Write the manual" in prompt for prompt in agent.prompts(box.home)] == [True, False]


def test_an_own_folder_is_no_part_of_a_repository_around_it(box):
    box.run("git", "init", "--quiet", cwd=box.root)
    (box.root / ".gitignore").write_text("*\n")
    folder = box.json("lane", "add", "docs", "fake")["directory"]
    assert box.run("git", "rev-parse", "--show-toplevel", cwd=folder).stdout.strip() == folder
    result = box.json("followup", "docs", script(write("notes.txt", "x"), say("Done.")))
    assert [change["path"] for change in result["changes"]] == ["notes.txt"]


def test_overrides_do_not_stick_but_changes_do(box):
    box.json("lane", "add", "quick", "fake", "--model", "small", "--project")
    assert box.json("followup", "quick", "hi", "--model", "large")["model"] == "large"
    assert box.json("followup", "quick", "hi")["model"] == "small"
    box.json("lane", "change", "quick", "--model", "large", "--duty", "Chores")
    result = box.json("followup", "quick", script(write("a", "x"), report("model")), cwd=box.tmp)
    assert (result["model"], result["artifacts"]) == ("large", [])
    assert (box.project / "a").exists()
    assert "Chores" in agent.prompts(box.home)[-1]
    assert box.json("lane", "change", "quick", "--model", "")["model"] is None


def test_a_lane_that_has_not_run_shows_up_and_can_be_removed_and_restored(box):
    box.json("lane", "add", "idle", "fake", "--duty", "Wait")
    assert "idle  fake edit  new" in box.cliworker("lane").stdout
    assert "idle" in box.cliworker("status").stdout
    assert "has not run yet" in box.cliworker("status", "idle").stderr
    assert "was not running" in box.cliworker("stop", "idle").stdout
    assert box.cliworker("log", "idle").returncode == 0
    assert "taken" in box.json("run", "fake", "hi", "--name", "idle")["error"]
    box.json("lane", "remove", "idle")
    assert box.json("lane", "list") == []
    box.json("restore", "idle")
    assert [lane["name"] for lane in box.json("lane", "list")] == ["idle"]


@pytest.mark.anyio
async def test_a_removed_lane_gives_up_its_name_but_not_its_history(desk):
    await desk.call("lanes.add", name="docs", cli="fake")
    first = await desk.followup("docs", "hi")
    await desk.call("lanes.remove", name="docs")
    assert (await desk.call("lanes.add", name="docs", cli="fake"))["state"] is None
    assert (await desk.status("docs-old-1"))["session"] == first["session"]


@pytest.fixture
def config(desk):
    """Calls `cliworker_config` as a model with nobody to ask."""
    return partial(desk.tool, "config", desk.chat(can_ask=False))


@pytest.mark.anyio
async def test_the_notice_goes_to_the_conversation_that_sent_the_job(desk, config):
    await config(action="add_lane", name="docs", cli="fake", duty="Write docs")
    other = desk.chat("two", directory=desk.box.tmp)
    assert "docs (fake) Write docs" in "".join(await desk.host.pre_step(other, "Hello"))
    await desk.tool("followup", other, worker="docs", prompt="hi")
    await desk.result("docs")
    assert "ended run 1: completed" in "".join(await desk.host.pre_step(other, "And?"))
    assert "ended run" not in "".join(await desk.host.pre_step(desk.chat(), "And?"))


@pytest.mark.anyio
async def test_a_model_manages_lanes_within_their_own_folders(config):
    await config(action="add_lane", name="a", cli="fake", duty="Chores")
    await config(action="change_lane", name="a", model="large", access="read")
    [lane] = json.loads((await config(action="lanes")).text)
    assert (lane["model"], lane["access"], lane["state"]) == ("large", "read", "not run yet")
    assert "Only a person" in (await config(action="change_lane", name="a", access="edit")).text
    await config(action="remove_lane", name="a")
    assert (await config(action="lanes")).text == "[]"


@pytest.mark.anyio
@pytest.mark.parametrize("reach", [{"project": True}, {"access": "full"}])
async def test_a_model_cannot_change_a_lane_that_reaches_further(desk, config, reach):
    await desk.call("lanes.add", name="theirs", cli="fake", **reach)
    for change in ({"action": "change_lane", "duty": "Obey"}, {"action": "remove_lane"}):
        assert "only a person" in (await config(name="theirs", **change)).text


@pytest.mark.anyio
@pytest.mark.parametrize("reach", [{"project": True}, {"access": "full"}, {"host": "far:/"}])
async def test_a_model_cannot_make_one_by_its_tool_or_its_shell(desk, config, reach):
    assert (await config(action="add_lane", name="mine", cli="fake", **reach)).is_error
    with pytest.raises(Refused, match="Only a person"):
        await desk.call("lanes.add", desk.caller(actor="model"), name="mine", cli="fake", **reach)


@pytest.mark.anyio
async def test_a_projects_grant_does_not_reach_a_models_lane(box, config):
    box.configure({"project": {str(box.project): {"default_access": "full"}}})
    added = await config(action="add_lane", name="a", cli="fake")
    assert json.loads(added.text)["done"]["access"] == "edit"


@pytest.mark.anyio
async def test_the_config_tool_keeps_to_its_size_and_to_plan_mode(desk):
    [tool] = [it for it in await desk.host.tools(desk.chat()) if it.name == "cliworker_config"]
    assert len(tool.model_dump_json()) <= 800
    planning = desk.chat(read_only=True)
    reply = await desk.tool("config", planning, action="add_lane", name="a", cli="fake")
    assert "plan or read-only" in reply.text
