import json

import pytest
from tests.desk import Desk, summary

from cliworker import AnswerNeeded, Refused, open_host
from cliworker.core.choices import Choice, Choices
from cliworker.model.selection import Role
from cliworker.testing import agent
from cliworker.testing.agent import report, script

pytestmark = pytest.mark.anyio

START = {"cli": "fake", "prompt": script(report("model", "effort", "prompt")), "wait": 60}
FIRST_USE = [{"model": "large"}, {"effort": "medium", "role": "none", "access": "edit"}]


def fields(desk):
    return [[field.id for field in question.fields] for question in desk.asked]


def ran_on(reply):
    seen = json.loads(summary(reply)["reply"])
    return seen["model"], seen["effort"]


async def test_first_use_asks_for_the_model_and_then_what_it_supports(desk):
    assert ran_on(await desk.tool("start", desk.chat(), FIRST_USE, **START)) == ("large", "medium")
    assert fields(desk) == [["model"], ["effort", "role", "access"]]
    assert [option.value for option in desk.asked[1].fields[0].options] == ["low", "medium", "high"]


async def test_what_was_said_is_not_asked(desk):
    answers = [{"role": "Be terse.", "access": "read"}]
    reply = await desk.tool("start", desk.chat(), answers, **START, model="Large", effort="HIGH")
    assert fields(desk) == [["role", "access"]]
    assert (*ran_on(reply), summary(reply)["access"]) == ("large", "high", "read")
    assert "Be terse." in summary(reply)["reply"]


async def test_only_a_new_conversation_is_asked_again_even_after_a_restart(box):
    async with open_host(box.cliworker_home) as host:
        desk = Desk(host, box)
        await desk.tool("start", desk.chat(), FIRST_USE, **START)
    async with open_host(box.cliworker_home) as host:
        desk = Desk(host, box)
        assert ran_on(await desk.tool("start", desk.chat(), **START)) == ("large", "medium")
        same = await desk.tool("start", desk.chat("two"), [{"same": "same"}], **START)
        assert (fields(desk), ran_on(same)) == ([["same"]], ("large", "medium"))
        unasked = await desk.tool("start", desk.chat("three", can_ask=False), **START)
        assert ran_on(unasked) == ("large", "medium")
        assert "saved choice" in unasked.text


@pytest.mark.parametrize("answers", [[None], [{"model": "large"}, None]])
async def test_cancel_saves_nothing_and_starts_nothing(desk, answers):
    assert "cancelled" in (await desk.tool("start", desk.chat(), answers, **START)).text
    assert await desk.call("runs.list") == []
    assert Choices(desk.host.store).get(desk.box.project, "fake") is None


async def test_parallel_starts_share_one_question(desk):
    ids = set()
    for prompt in ("one", "two"):
        with pytest.raises(AnswerNeeded) as needed:
            await desk.host.call_tool(
                desk.chat(), "cliworker_start", {"cli": "fake", "prompt": prompt}
            )
        ids.add(needed.value.question.id)
    assert len(ids) == 1


async def test_a_saved_model_that_has_gone_is_asked_again_and_never_swapped(desk):
    Choices(desk.host.store).put(desk.box.project, "fake", Choice(model="retired"))
    assert "no longer holds" in (await desk.tool("start", desk.chat(can_ask=False), **START)).text
    assert ran_on(await desk.tool("start", desk.chat(), FIRST_USE, **START)) == ("large", "medium")


async def test_a_model_cannot_widen_what_the_person_chose(desk):
    Choices(desk.host.store).put(desk.box.project, "fake", Choice(access="read"))
    desk.box.configure({"ask": False})
    for level in ("edit", "full"):
        assert (
            await desk.tool("start", desk.chat(), [{"consent": "no"}], **START, access=level)
        ).is_error
        reply = await desk.tool("start", desk.chat(), [{"consent": "yes"}], **START, access=level)
        assert summary(reply)["access"] == level


async def test_one_yes_does_not_serve_another_question(desk):
    desk.box.configure({"ask": False})
    await desk.tool("start", desk.chat(), [{"consent": "yes"}], **START, access="full")
    replayed = desk.chat("two", answers=[desk.asked[0].id])
    with pytest.raises(AnswerNeeded):
        await desk.host.call_tool(replayed, "cliworker_start", {**START, "access": "full"})


async def test_a_cli_that_cannot_hold_edit_needs_full_from_a_person(desk):
    desk.box.configure({"cli": {"wild": {"protocol": "acp", "command": agent.command()}}})
    with pytest.raises(Refused, match=r"cannot be held to edit access.*--access full"):
        await desk.start("hi", cli="wild")
    with pytest.raises(Refused, match="cannot be held to read access"):
        await desk.start("hi", desk.chat(read_only=True), cli="wild")
    assert (await desk.run("hi", cli="wild", access="full"))["state"] == "completed"
    desk.box.configure({"cli": {"wild": {"default_access": "full"}}})
    assert (await desk.run("hi", desk.caller(actor="model"), cli="wild"))["access"] == "full"


async def test_trust_is_asked_once_and_only_for_a_project_with_cli_config(desk):
    desk.box.configure({"ask": False, "cli": {"fake": {"project_files": [".fake/config"]}}})
    await desk.tool("start", desk.chat(), **START)
    (desk.box.project / ".fake").mkdir()
    (desk.box.project / ".fake" / "config").touch()
    with pytest.raises(Refused, match=r"not trusted.*cliworker trust"):
        await desk.send("fake-1", "again")
    with pytest.raises(Refused, match="a person must be there"):
        await desk.call("project.trust")
    await desk.tool("start", desk.chat(), [{"consent": "yes"}], **START)
    assert summary(await desk.tool("start", desk.chat("two"), **START))["state"] == "completed"


async def test_the_effort_just_chosen_holds_however_the_model_was_spelt(desk):
    reply = await desk.tool("start", desk.chat(), FIRST_USE[1:], **START, model="Large")
    assert ran_on(reply) == ("large", "medium")


async def test_an_effort_in_another_letter_case_is_not_asked_again(desk):
    answers = [{"role": "none", "access": "edit"}]
    await desk.tool("start", desk.chat(), answers, **START, model="large", effort="HIGH")
    assert ran_on(await desk.tool("start", desk.chat(), **START)) == ("large", "high")


async def test_choosing_again_keeps_the_access_and_role_that_were_not_asked_about(desk):
    choices, role = Choices(desk.host.store), Role(prompt="Be terse.")
    choices.put(desk.box.project, "fake", Choice(access="read", role=role))
    answers = [{"same": "change"}, {"model": "large"}, {"effort": "low"}, {"consent": "yes"}]
    await desk.tool("start", desk.chat(), answers, **START, access="edit", role="tester")
    assert fields(desk)[-1] == ["consent"]
    assert choices.get(desk.box.project, "fake") == Choice(
        model="large", effort="low", role=role, access="read"
    )
