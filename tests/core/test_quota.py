import time

import pytest
from tests.desk import summary, verdict

from cliworker import Refused
from cliworker.model.account import Quota, Window
from cliworker.testing.agent import quota_error, script, wait_for_file, write_pid

pytestmark = pytest.mark.anyio
YES, NO = {"consent": "yes"}, {"consent": "no"}


def used(percent, resets_in=3600, **more):
    window = Window(name="5h", used_percent=percent, resets_at=time.time() + resets_in)
    return Quota(windows=[window], **more)


def start(desk, *answers, **caller):
    return desk.tool("start", desk.chat(**caller), answers, cli="fake", prompt="hi", wait=60)


async def test_near_the_limit_nothing_starts_until_the_person_agrees_once(desk, metered):
    metered.reading = used(90)
    assert "90% used" in (await start(desk, can_ask=False)).text
    assert (await start(desk, NO)).is_error
    assert await desk.call("runs.list") == []
    assert summary(await start(desk, YES))["state"] == "completed"
    assert (await desk.followup("fake-1", "hi"))["state"] == "completed"


async def test_an_agreement_holds_for_its_account_alone(desk, box, metered):
    metered.reading = used(95)
    await start(desk, YES)
    box.env["ACCOUNT"] = "bob"
    with pytest.raises(Refused, match="95% used"):
        await desk.start("hi")


async def test_the_threshold_is_configurable_and_an_expired_reading_is_ignored(desk, box, metered):
    box.configure({"quota_threshold": 50})
    desk.host.clis.get("fake").adapter.reading = used(60)
    with pytest.raises(Refused, match="60% used"):
        await desk.start("hi")
    box.env["ACCOUNT"] = "bob"
    desk.host.clis.get("fake").adapter.reading = used(100, resets_in=-1, on_credits=True)
    assert (await desk.run("hi"))["state"] == "completed"
    assert await desk.call("quotas.list") == {}


async def test_credits_need_a_yes_of_their_own_for_every_run(desk, metered):
    metered.reading = used(100, credits=12.5, on_credits=True)
    assert (await start(desk, YES, NO)).is_error
    await start(desk, YES, YES)
    assert "The balance is 12.5" in desk.asked[1].detail
    with pytest.raises(Refused, match="credits"):
        await desk.send("fake-1", "hi")


async def test_a_queued_run_spends_no_credits_unasked_and_can_wait_for_the_reset(
    desk, box, metered
):
    name = await desk.start(script(write_pid(box.tmp / "began"), wait_for_file(box.tmp / "go")))
    with pytest.raises(Refused, match="No reset time"):
        await desk.send(name, "hi", at_reset=True)
    await desk.send(name, "queued")
    await desk.file(box.tmp / "began")
    account = desk.host.clis.get("fake").account(box.env)
    desk.host.parts.quotas.note("fake", account, spent := used(100, 5, on_credits=True))
    (box.tmp / "go").touch()
    blocked = await desk.result(name, run=2)
    assert (verdict(blocked), blocked["reply"]) == (("blocked", "quota"), None)
    assert (await desk.followup(name, "later", at_reset=True))["state"] == "completed"
    assert time.time() >= blocked["resets_at"] == spent.windows[0].resets_at


async def test_after_a_hard_limit_queued_runs_wait_for_a_new_follow_up(desk, box):
    name = await desk.start(script(wait_for_file(box.tmp / "go"), quota_error()))
    await desk.send(name, "queued")
    (box.tmp / "go").touch()
    assert verdict(await desk.result(name, run=1)) == ("blocked", "quota")
    await desk.until(name, "queued", "usage limit")
    assert (await desk.followup(name, "go on"))["state"] == "completed"
    assert (await desk.status(name, run=2))["reply"] == "echo: queued"
