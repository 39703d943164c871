from contextlib import aclosing

import pytest

from cliworker import Refused
from cliworker.testing.agent import ask_permission, script, stall

pytestmark = pytest.mark.anyio


async def start_job(desk, *actions):
    desk.box.configure({"ask": False})
    reply = await desk.tool("start", desk.chat(), cli="fake", prompt=script(*actions), name="ada")
    return reply.job.id


async def test_a_job_is_listed_and_followed_until_the_person_stops_it(desk):
    id = await start_job(desk, stall())
    assert await desk.call("jobs.list", desk.chat()) == [{"id": id, "label": "ada"}]
    assert await desk.call("jobs.list", desk.chat("two")) == []
    progress = desk.host.stream(desk.chat(), "jobs.watch", {"id": id})
    assert (await anext(progress))["state"] == "running"
    await desk.call("jobs.stop", desk.chat(), id=id)
    *_, end = [each async for each in progress]
    assert end["state"] == "stopped"
    assert "Stopped by hand" in end["result"]

    async with aclosing(desk.host.stream(desk.chat(), "inbox.watch")) as notices:
        notice = await anext(notices)
        claims = [await desk.call("inbox.acknowledge", id=notice["id"]) for _ in range(2)]
    assert claims == [True, False]


async def test_a_model_stops_only_its_own_job_and_is_not_told_twice(desk):
    id = await start_job(desk, stall())
    with pytest.raises(Refused, match="another conversation"):
        await desk.call("jobs.stop", desk.chat("two", actor="model"), id=id)
    await desk.call("jobs.stop", desk.chat(actor="model"), id=id)
    assert (await desk.status("ada"))["message"] == "Stopped on request."
    assert await desk.host.pre_step(desk.chat(), "hello") == []


async def test_stopping_an_ended_job_spares_the_workers_next_run(desk):
    id = await start_job(desk)
    await desk.result("ada")
    [end] = [each async for each in desk.host.stream(desk.chat(), "jobs.watch", {"id": id})]
    assert (end["state"], end["detail"]) == ("failed", "incomplete (empty-reply)")
    await desk.send("ada", script(stall()))
    await desk.call("jobs.stop", desk.chat(), id=id)
    assert (await desk.until("ada", "running"))["run"] == 2


async def test_questions_come_and_go(desk):
    async with aclosing(desk.host.stream(desk.chat(), "jobs.questions")) as changes:
        assert await anext(changes) == []
        await start_job(desk, ask_permission(command="make"))
        [question] = await anext(changes)
        just_it = desk.host.stream(desk.chat("two"), "jobs.questions", {"id": question["id"]})
        async with aclosing(just_it):
            assert await anext(just_it) == [question]
            await desk.answer(question["id"], {"decision": "deny"})
            assert await anext(changes) == await anext(just_it) == []


@pytest.mark.parametrize("id", ["9.1", "", "1.x", "9" * 30 + ".1"])
async def test_an_unknown_job_is_refused(desk, id):
    with pytest.raises(Refused, match="There is no job"):
        await desk.call("jobs.stop", id=id)
