import json

import anyio
import pytest

from cliworker.adapter import CliFailure, Image, Prompt
from cliworker.testing import agent

pytestmark = pytest.mark.anyio


async def test_an_ordinary_prompt_arrives_unchanged_and_a_command_as_text(play, tmp_path):
    await play(prompt=Prompt("Fix /etc/hosts\n"))
    await play(prompt=Prompt("/compact"))
    assert agent.prompts(tmp_path) == ["Fix /etc/hosts\n", "Message:\n/compact"]


async def test_no_chunk_is_lost_and_another_sessions_is_not_ours(play, record):
    await play(agent.say("Theirs.", session="other"), agent.chunks(5000))
    assert record.reply.split() == list(map(str, range(5000)))


@pytest.mark.parametrize("reason", ["max_tokens", "max_turn_requests"])
async def test_a_limit_truncates(play, reason):
    assert (await play(agent.say("Half"), agent.end(reason))).truncated


@pytest.mark.parametrize(
    ("action", "reason"),
    [
        (agent.end("refusal"), "refusal"),
        (agent.end("cancelled"), "cli-error"),
        (agent.end("something_new"), "protocol"),
        (agent.auth_error(), "needs-login"),
        (agent.quota_error(), "quota"),
        (agent.error("No.", code=401), "needs-login"),
        (agent.error("Internal error", data={"message": "No.", "http_status": 429}), "quota"),
        (agent.error("Usage limit reached", code=-32000), "quota"),
        (agent.error("Internal error", data="The disk is full"), "cli-error"),
        (agent.exit_with(0), "crashed"),
    ],
)
async def test_a_turn_that_does_not_end_well_fails_by_name(play, action, reason):
    with pytest.raises(CliFailure) as failed:
        await play(agent.say("Partly"), action)
    assert failed.value.reason == reason


async def test_cancel_ends_the_turn_and_answers_its_open_request(ask, record):
    asked = anyio.Event()

    async def never(approval):
        asked.set()
        await anyio.sleep_forever()

    async def work(adapter, launch):
        session = await adapter.connect(launch)
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(session.turn, Prompt(agent.script(agent.ask_permission(command="ls"))))
            await asked.wait()
            await session.cancel()
        await session.turn(Prompt("Again"))

    record.approve = never
    await ask(work)
    assert record.reply == "echo: Again"


async def test_a_step_is_put_together_from_its_updates(play, record, tmp_path):
    await play(
        agent.write("a.txt", "x"), agent.tool("Look", status="failed", output="No such file")
    )
    edit, read = record.steps.values()
    assert (edit["kind"], edit["status"]) == ("edit", "done")
    assert edit["paths"] == [str(tmp_path / "a.txt")]
    assert read == {"kind": "read", "title": "Look", "status": "failed", "output": "No such file"}


async def test_cost_is_this_turns_share_of_the_sessions(ask, record):
    def spent(amount):
        cost = {"amount": amount, "currency": "USD"}
        update = {"sessionUpdate": "usage_update", "used": 5, "size": 9, "cost": cost}
        return Prompt(agent.script(agent.usage(7, 3), agent.update(update)))

    async def work(adapter, launch):
        session = await adapter.connect(launch)
        await session.turn(spent(0.25))
        await session.turn(spent(1.0))

    await ask(work)
    tokens = {"input_tokens": 7, "output_tokens": 3}
    assert record.figures == tokens | {"cost_usd": 0.75, "context_used": 5, "context_window": 9}


async def test_an_image_is_sent_only_to_an_agent_that_takes_them(play, record, tmp_path):
    (file := tmp_path / "a.png").write_bytes(b"png")
    prompt = Prompt(agent.script(agent.report("images")), [Image(file, "image/png")])
    await play(prompt=prompt)
    assert [image["data"] for image in json.loads(record.reply)["images"]] == ["cG5n"]
    with pytest.raises(CliFailure, match="does not take images"):
        await play(prompt=prompt, command=agent.command(without=["image"]))
