"""Whatever a CLI, an adapter or a plugin hands over, the run ends once and the service goes on."""

import os
import sys

import anyio
import pytest
from pydantic_core import to_json
from tests.desk import verdict

from cliworker.adapter.failure import CliFailure
from cliworker.adapter.turn import Approval
from cliworker.model.account import Quota, Window
from cliworker.model.question import Field, Option
from cliworker.testing.agent import say, script, shell

pytestmark = pytest.mark.anyio

HALF = "half \ud83d"
"""JSON can spell half a surrogate pair. UTF-8 cannot."""


async def hello(report):
    return "Hello."


async def test_half_a_character_is_stored_wherever_it_comes(desk, puppet):
    async def halves(report):
        report.running_on(model=HALF, effort=HALF)
        report.step(HALF, title=HALF, paths=[HALF], output=HALF)
        for tell in (report.text, report.thought, report.note, report.noise):
            tell(HALF)
        await report.ask(HALF, [Field(id="a", label=HALF, options=[Option(value="b", label=HALF)])])
        return HALF

    question = await desk.question(name := await puppet(halves, desk.chat()))
    assert "\ufffd".encode() in to_json(question)
    await desk.answer(question["id"], {"a": "b"})
    result = await desk.result(name)
    assert (result["state"], result["model"]) == ("completed", "half \ufffd")


@pytest.mark.parametrize(
    ("failure", "state"),
    [
        (CliFailure("quota", "Used up.", resets_at=1e30), "blocked"),
        (CliFailure("quota", "Used up.", resets_at=float("nan")), "blocked"),
        (CliFailure("cli-error", {"code": 7}), "failed"),
        (CliFailure("no such reason", "It broke."), "failed"),
    ],
)
async def test_an_odd_failure_is_still_an_end(desk, puppet, failure, state):
    async def fail(report):
        raise failure

    result = await desk.result(await puppet(fail, desk.chat()))
    assert result["state"] == state
    assert len(desk.host.inbox.take("test:one")) == 1


async def test_a_result_that_cannot_be_stored_fails_and_keeps_the_reply(desk, puppet):
    async def odd(report):
        report.running_on(auth=HALF)
        return "Done."

    result = await desk.result(await puppet(odd))
    assert (verdict(result), result["reply"]) == (("failed", "protocol"), "Done.")


async def test_a_reading_that_is_no_number_spoils_no_later_run(desk, puppet):
    async def measure(report):
        report.quota(Quota(windows=[Window(name="day", used_percent=float("nan"))]))
        return "Done."

    for play in (measure, hello):
        assert (await desk.result(await puppet(play)))["state"] == "completed"


@pytest.mark.skipif(sys.platform != "linux", reason="Other file systems refuse such a name.")
async def test_a_file_whose_name_is_not_utf8_is_a_change(desk):
    result = await desk.run(script(shell(r"""touch "$(printf 'caf\351')" """), say("Done.")))
    assert b"caf\xe9" in os.listdir(os.fsencode(desk.box.project))
    assert (result["state"], len(result["changes"])) == ("completed", 1)


async def test_a_fault_in_a_task_or_an_observer_harms_no_run(desk, puppet):
    async def broken_task():
        raise RuntimeError

    desk.host.parts.tasks.start_soon(broken_task)
    desk.host.runtime.observers.insert(0, lambda run, order: 1 / 0)
    desk.host.runtime.observers.append(lambda run, order: told.append(run.state))
    told = []
    assert (await desk.result(await puppet(hello)))["state"] == "completed"
    assert told == ["completed"]


async def test_an_approval_that_the_cli_walks_away_from_dies_before_the_check(
    desk, puppet, eventually
):
    granted, gate = [], desk.box.tmp / "gate"

    async def hasty(report):
        async def ask():
            granted.append(await report.approve(Approval(kind="command", title="ls", command="ls")))

        desk.host.parts.tasks.start_soon(ask)
        await eventually(desk.host.questions.open)
        return "Done."

    check = f"until [ -e '{gate}' ]; do sleep 0.05; done"
    name = await puppet(hasty, desk.chat(), access="edit", check=check)
    assert (await eventually(lambda: granted), desk.host.questions.open()) == ([False], [])
    await desk.until(name, "running")
    gate.touch()
    assert (await desk.result(name))["check"]["passed"]


async def test_steering_a_cli_that_never_answers_ends_with_its_turn(desk, puppet):
    calls, steered = [], anyio.Event()

    async def deaf(report):
        calls.append(report)
        if len(calls) == 2:
            steered.set()
            await anyio.sleep_forever()
        await steered.wait()
        raise CliFailure("crashed", "It crashed.")

    name = await puppet(deaf)
    await desk.until(name, "running")
    with anyio.fail_after(60):
        assert (await desk.send(name, "deaf", steer=True))["result"]["run"] == 2
