import json

import pytest
from tests.desk import Desk

from cliworker import Refused, open_host
from cliworker.testing import agent
from cliworker.testing.agent import error, script


def test_roles_are_added_edited_and_removed_from_the_terminal(box):
    (box.project / "角色 one.md").write_bytes("\ufeffBe brief.\r简短。\r\n".encode())
    box.json("role", "add", "terse", "--file", "角色 one.md")
    box.json("role", "edit", "terse", "--summary", "Few words")
    assert box.cliworker("role", "show", "terse").stdout == "Be brief.\n简短。\n"
    assert "already" in box.json("role", "add", "terse", "Again")["error"]
    assert "terse" in box.json("role", "edit", "ters", "Again")["error"]
    assert "empty" in box.json("role", "edit", "terse", " ")["error"]
    assert "30000" in box.json("role", "add", "long", "-", input="x" * 30_001)["error"]
    box.json("run", "fake", "hi", "--role", "terse")
    assert "Few words\n            fake: 1 run, 100% completed" in box.cliworker("role").stdout
    box.json("role", "remove", "terse")
    assert "terse" not in box.cliworker("role", "list").stdout


@pytest.mark.anyio
async def test_a_worker_keeps_its_snapshot_and_is_sent_it_once(desk, box):
    await desk.call("roles.put", name="poet", prompt="Rhyme.")
    await desk.call("lanes.add", name="bard", cli="fake", role="poet", access="read")
    await desk.call("roles.put", name="poet", prompt="Mumble.")
    await desk.followup("bard", "one")
    await desk.followup("bard", "two")
    assert (await desk.followup("bard", "three", new_session=True))["access"] == "read"
    told = {prompt.split()[-1]: "Rhyme." in prompt for prompt in agent.prompts(box.home)}
    assert told == {"one": True, "two": False, "three": True}


@pytest.mark.anyio
async def test_a_deleted_preset_stays_deleted(box):
    async with open_host(box.cliworker_home) as host:
        await Desk(host, box).call("roles.remove", name="reviewer")
    async with open_host(box.cliworker_home) as host:
        with pytest.raises(Refused, match="no role named 'reviewer'"):
            await Desk(host, box).start("hi", role="reviewer")


@pytest.mark.anyio
async def test_the_record_counts_runs_ends_and_checks_by_cli(desk):
    await desk.run("hi", role="tester", name="a", check="exit 0")
    await desk.followup("a", "hi", check="exit 1")
    await desk.followup("a", script(error("No.")))
    await desk.followup("a", "hi")
    records = {role["name"]: role["record"] for role in await desk.call("roles.list")}
    tally = {"runs": 4, "completed": 2, "checks": 2, "checks_passed": 1}
    assert (records["tester"], records["reviewer"]) == ({"fake": tally}, {})
    listed = await desk.tool("config", desk.chat(), action="roles")
    assert "(fake: 4 runs, 50% completed, 1 of 2 checks passed)" in listed.text


@pytest.mark.anyio
async def test_a_model_puts_reads_and_removes_a_role(desk):
    async def config(action, **more):
        return await desk.tool("config", desk.chat(), action=action, name="poet", **more)

    await config("put_role", prompt="Rhyme.", summary="Verse")
    assert json.loads((await config("roles")).text)["prompt"] == "Rhyme."
    await config("remove_role")
    assert (await config("roles")).is_error


@pytest.mark.anyio
async def test_no_role_can_take_the_word_for_having_none(desk):
    with pytest.raises(Refused, match="stands for no role"):
        await desk.call("roles.put", name="none", prompt="Rhyme.")
