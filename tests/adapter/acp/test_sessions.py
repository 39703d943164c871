import json

import pytest
from pydantic import ValidationError

from cliworker import limits
from cliworker.adapter import CliFailure, Prompt
from cliworker.adapter.acp.recipe import AcpOptions, AcpRecipe
from cliworker.testing import agent

pytestmark = pytest.mark.anyio


@pytest.fixture
async def earlier(play, record):
    await play(prompt=Prompt("First"))
    record.reply = ""
    return record.id


@pytest.mark.parametrize("without", [["load"], ["resume"]])
async def test_a_session_resumes_with_its_settings_and_no_replay(play, record, earlier, without):
    how = {"command": agent.command(without=without), "model": "large", "effort": "medium"}
    await play(agent.report("history", "model", "effort"), session=earlier, **how)
    assert json.loads(record.reply) == {"history": ["First"], "model": "large", "effort": "medium"}
    assert record.id == earlier


@pytest.mark.parametrize("without", [[], ["load", "resume"]])
async def test_a_session_that_cannot_be_had_is_lost(play, without):
    with pytest.raises(CliFailure) as failed:
        await play(session="unknown", command=agent.command(without=without))
    assert failed.value.reason == "session-lost"


async def test_a_fork_is_a_new_session_that_remembers(play, record, earlier):
    await play(agent.report("history"), session=earlier, fork=True)
    assert json.loads(record.reply) == {"history": ["First"]}
    assert record.id != earlier
    with pytest.raises(CliFailure, match="cannot fork"):
        await play(session=earlier, fork=True, command=agent.command(without=["fork"]))


async def test_sessions_are_listed_or_the_lack_is_named(ask, earlier):
    assert [(it.id, it.title) for it in await ask(AcpRecipe.sessions)] == [(earlier, "First")]
    with pytest.raises(CliFailure, match="cannot list"):
        await ask(AcpRecipe.sessions, command=agent.command(without=["list"]))


async def test_history_joins_chunks_and_shows_steps_as_they_ended(ask, earlier):
    more = agent.command(before_session=[agent.say("!"), agent.tool("Look", output="Seen")])
    prompt, text, step = await ask(AcpRecipe.history, session=earlier, command=more)
    assert (prompt.kind, prompt.text, text.text) == ("prompt", "First", "echo: First!")
    assert (step.step.title, step.step.status, step.step.output) == ("Look", "done", "Seen")


async def test_too_long_a_history_is_a_failure_and_never_a_part(ask, earlier):
    more = agent.command(before_session=[agent.chunks(limits.HISTORY_UPDATES)])
    with pytest.raises(CliFailure, match="history is over"):
        await ask(AcpRecipe.history, session=earlier, command=more)


async def test_each_model_is_listed_with_its_own_efforts(ask):
    assert [(it.id, it.efforts, it.default) for it in (await ask(AcpRecipe.catalog)).models] == [
        ("small", ["low", "high"], True),
        ("large", ["low", "medium", "high"], False),
    ]


@pytest.mark.parametrize(
    ("how", "message"),
    [
        ({"model": "huge"}, "no model huge. It offers small, large"),
        ({"effort": "medium"}, "no effort medium. It offers low, high"),
        ({"options": {"mode": {"full": "yolo"}}}, "no mode yolo"),
        ({"options": {"authenticate": "key"}}, "does not know authenticate"),
    ],
)
async def test_a_setting_that_the_agent_lacks_stops_the_prompt(play, tmp_path, how, message):
    with pytest.raises(CliFailure, match=message):
        await play(**how)
    assert agent.prompts(tmp_path) == []


async def test_only_a_refusal_says_anything_of_a_login(ask):
    logged_out = agent.command(before_session=[agent.auth_error()])
    assert (await ask(AcpRecipe.account, command=logged_out)).logged_in is False
    assert (await ask(AcpRecipe.account)).logged_in is None


async def test_a_recipe_offers_the_levels_that_it_lists(play, record):
    access = {"full": ["--yolo"], "read": ["--plan"]}
    assert AcpRecipe(AcpOptions()).capabilities.access == ("full",)
    assert AcpRecipe(AcpOptions(access=access)).capabilities.access == ("read", "full")
    await play(agent.report("argv"), options={"access": access}, access="read")
    assert json.loads(record.reply) == {"argv": ["--plan"]}


@pytest.mark.parametrize(
    "options", [{"access": {}}, {"access": {"all": []}}, {"mode": {"read": "x"}}]
)
async def test_a_wrong_recipe_is_refused_by_key(options):
    with pytest.raises(ValidationError, match=next(iter(options))):
        AcpOptions(**options)
