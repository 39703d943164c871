import pytest
from tests.desk import verdict

from cliworker import Refused
from cliworker.testing import agent
from cliworker.testing.agent import say, script, tool, write
from cliworker.testing.sandbox import is_alive

pytestmark = pytest.mark.anyio

SCHEMA = {"type": "object", "properties": {"n": {"type": "integer"}}, "required": ["n"]}


async def test_a_check_runs_in_the_workers_directory_and_is_not_its_change(desk):
    result = await desk.run(script(write("a.txt", "x"), say("Done.")), check="cat a.txt && touch b")
    assert result["check"] == {"command": "cat a.txt && touch b", "passed": True, "output": "x"}
    assert [change["path"] for change in result["changes"]] == ["a.txt"]


async def test_a_failed_check_gives_the_end_of_its_output(desk):
    result = await desk.run("hello", check="seq 100000; exit 1")
    assert verdict(result) == ("incomplete", "check-failed")
    assert result["check"]["output"].endswith("99999\n100000\n")
    assert len(result["check"]["output"]) <= 8000


async def test_a_check_has_a_time_limit_and_leaves_nothing(desk):
    desk.box.configure({"check_timeout": 1})
    result = await desk.run("hello", check="(setsid sleep 999 & echo $! > pid); sleep 999")
    assert verdict(result) == ("incomplete", "check-failed")
    assert "check_timeout" in result["check"]["output"]
    assert not is_alive(int((desk.box.project / "pid").read_text()))


async def test_stop_ends_a_check(desk):
    worker = await desk.start("hello", check="echo $$ > p; mv p pid; sleep 999")
    pid = int(await desk.file(desk.box.project / "pid"))
    result = (await desk.call("runs.stop", worker=worker))["result"]
    assert (result["state"], result["reply"], is_alive(pid)) == ("stopped", "echo: hello", False)


@pytest.mark.parametrize(("retries", "runs", "state"), [(5, 3, "completed"), (1, 2, "incomplete")])
async def test_retries_hand_the_failure_back_as_new_runs(desk, retries, runs, state):
    third_time = "echo try >> tries; wc -l < tries; test $(wc -l < tries) -ge 3"
    worker = await desk.start("hello", desk.chat(), check=third_time, retries=retries)
    result = await desk.result(worker, run=1)
    assert (result["run"], result["state"]) == (runs, state)
    assert agent.prompts(desk.box.home)[1].rstrip().endswith("1")
    assert [notice.job for notice in desk.host.inbox.take("test:one")] == [f"1.{runs}"]


async def test_a_model_chooses_a_check_only_by_name(desk):
    desk.box.configure({"project": {str(desk.box.project): {"checks": {"tests": "echo fine"}}}})
    model = desk.caller(actor="model")
    with pytest.raises(Refused, match="This project has: tests"):
        await desk.start("hello", model, check="echo fine")
    assert (await desk.run("hello", model, check="tests"))["check"]["output"] == "fine\n"


@pytest.mark.parametrize(
    "actions",
    [
        [say('{"n": 1}')],
        [say('Here it is:\n```json\n{"n": 1}\n```\n')],
        [say("Let me look."), tool("ls"), say('{"n": 1}')],
    ],
)
async def test_a_reply_that_matches_the_schema_is_the_output(desk, actions):
    result = await desk.run(script(*actions), schema=SCHEMA)
    assert (result["state"], result["output"]) == ("completed", {"n": 1})
    assert '"required": ["n"]' in agent.prompts(desk.box.home)[0]


@pytest.mark.parametrize("reply", ["Sure!", '{"n": "1"}', '{"n": NaN}', "[" * 100_000])
async def test_any_other_reply_is_bad_output(desk, reply):
    result = await desk.run(script(say(reply)), schema=SCHEMA)
    assert (*verdict(result), result["output"]) == ("incomplete", "bad-output", None)


@pytest.mark.parametrize(
    ("schema", "why"),
    [({"type": "nonsense"}, "not valid"), ({"$ref": "http://127.0.0.1:9/x.json"}, "not fetched")],
)
async def test_a_schema_that_cannot_work_is_refused_before_the_run(desk, schema, why):
    with pytest.raises(Refused, match=why):
        await desk.start("hello", schema=schema)
    assert await desk.call("runs.list") == []


async def test_status_reports_the_run_that_ended_last(desk):
    gate = desk.box.tmp / "gate"
    first = script(agent.wait_for_file(gate), say("Done."))
    worker = await desk.start(first, check="test -f tried || ! touch tried", retries=1)
    await desk.send(worker, "queued before the retry")
    gate.touch()
    assert (await desk.result(worker))["reply"] == "echo: queued before the retry"


async def test_a_reader_with_a_check_takes_the_write_lock(desk):
    await desk.until(await desk.start(script(agent.stall())), "running")
    await desk.until(await desk.start("look", access="read", check="true"), "queued", "fake-1")


async def test_a_pattern_that_backtracks_for_ever_holds_up_nobody(desk, mocker):
    mocker.patch("cliworker.limits.MATCHING_SECONDS", 3)
    words = {"type": "string", "pattern": r"^(\w+\s?)*$"}
    stuck = await desk.start(script(say(f'"{"a" * 80}!"')), schema=words, access="read")
    assert (await desk.run("meanwhile"))["state"] == "completed"
    result = await desk.result(stuck)
    assert verdict(result) == ("incomplete", "bad-output")
    assert "Simplify" in result["message"]
