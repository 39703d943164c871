import json

import pytest
from tests.desk import verdict

from cliworker.testing import agent
from cliworker.testing.agent import ask_permission, end, say, script, sleep, stall, tool

pytestmark = pytest.mark.anyio


@pytest.mark.parametrize(
    ("actions", "state", "reason"),
    [
        ([say("Done.")], "completed", None),
        ([tool("ls", status="failed"), say("Done.")], "completed", None),
        ([], "incomplete", "empty-reply"),
        ([say(" \n")], "incomplete", "empty-reply"),
        ([say("Half"), end("max_tokens")], "incomplete", "truncated"),
        ([ask_permission(command="ls"), say("Done.")], "incomplete", "denied"),
        ([say("No."), end("refusal")], "failed", "refusal"),
        ([agent.error("It broke")], "failed", "cli-error"),
        ([say("Done."), agent.exit_with(0)], "failed", "crashed"),
        ([agent.auth_error()], "blocked", "needs-login"),
        ([agent.quota_error()], "blocked", "quota"),
    ],
)
async def test_each_way_of_ending_has_its_state(desk, actions, state, reason):
    result = await desk.run(script(*actions))
    assert verdict(result) == (state, reason)
    assert (result["message"] is None) == (state == "completed")
    assert (await desk.followup(result["worker"], "go on"))["state"] == "completed"


async def test_a_crash_keeps_partial_text_and_quotes_stderr(desk):
    result = await desk.run(script(say("So far"), agent.exit_with(3, "out of memory")))
    assert result["reply"] == "So far"
    assert "code 3" in result["message"]
    assert "out of memory" in result["message"]


async def test_a_missing_program_blocks_the_run(desk):
    desk.box.configure({"cli": {"fake": {"command": [str(desk.box.root / "gone")]}}})
    result = await desk.run("hello", model="large")
    assert verdict(result) == ("blocked", "cli-missing")
    assert "cli.fake.command" in result["message"]


async def test_only_an_empty_reply_waits_for_late_text(desk):
    assert (await desk.run(script(end(), sleep(0.05), say("Late."))))["reply"] == "Late."
    gate = desk.box.tmp / "gate"
    result = await desk.run(script(say("Now."), end(), agent.wait_for_file(gate), say(" Late.")))
    gate.touch()
    id = desk.host.store.workers.named(desk.box.project, result["worker"]).id
    await desk.host.runtime.until(lambda: desk.host.store.events.before(id, 99)[-1].text, id)
    assert (await desk.events(result["worker"]))[-1]["text"] == " Late."
    assert await desk.status(result["worker"]) == result


async def test_a_lost_session_is_never_replaced_unasked(desk):
    first = await desk.run("remember this")
    await desk.call("runs.stop", worker="fake-1")
    agent.forget_sessions(desk.box.home)
    lost = await desk.followup("fake-1", "go on")
    assert verdict(lost) == ("failed", "session-lost")
    assert "go on" not in agent.prompts(desk.box.home)
    fresh = await desk.followup("fake-1", script(agent.report("history")), new_session=True)
    assert json.loads(fresh["reply"]) == {"history": []}
    assert fresh["session"] not in (None, first["session"])


async def test_a_run_past_its_time_is_interrupted(desk):
    result = await desk.run(script(agent.chunks(10_000, pause=0.05)), timeout=1)
    assert verdict(result) == ("interrupted", "timeout")


async def test_silence_ends_a_run_unless_a_command_is_running(desk):
    await desk.run("warm up")
    desk.box.configure({"stall_timeout": 1})
    busy = await desk.followup("fake-1", script(agent.shell("sleep 2"), say("Done.")))
    assert busy["state"] == "completed"
    silent = await desk.followup("fake-1", script(say("So far"), tool("ls"), stall()))
    assert verdict(silent) == ("interrupted", "stalled")
    assert silent["reply"] == "So far"


async def test_unknown_figures_are_null(desk):
    assert set((await desk.run("hello"))["usage"].values()) == {None}
    usage = (await desk.run(script(agent.usage(120, 7), say("Done."))))["usage"]
    assert (usage["input_tokens"], usage["output_tokens"], usage["cost_usd"]) == (120, 7, None)


async def test_events_rise_by_one_and_hold_every_chunk(desk):
    await desk.run(script(agent.chunks(20_000), tool("ls", status="in_progress")))
    await desk.followup("fake-1", "again")
    events = await desk.events("fake-1")
    assert [event["seq"] for event in events] == list(range(1, len(events) + 1))
    text = "".join(e["text"] for e in events if (e["kind"], e["run"]) == ("text", 1))
    assert text == "".join(f"{number} " for number in range(20_000))
    assert [e["step"]["status"] for e in events if e["kind"] == "step"] == ["running", "unknown"]
