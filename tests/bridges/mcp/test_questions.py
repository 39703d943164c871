import json

import pytest
from mcp import types
from tests.bridges.mcp.client import Person, codex_call, connect

from cliworker.testing.agent import ask_permission, report, script, stall, write

pytestmark = pytest.mark.anyio
both_protocols = pytest.mark.parametrize("mode", ["auto", "legacy"])

RISKY = script(ask_permission(command="make deploy", then=[write("deployed", "yes")]))


@both_protocols
async def test_the_person_picks_once_and_a_cancel_leaves_nothing(box, mode):
    person = Person()
    async with connect(box, person=person, mode=mode) as chat:
        assert (chat.client.protocol_version >= "2026") == (mode == "auto")
        person.replies = [{"model": "large"}, "cancel"]
        assert "cancelled" in await chat.start("hello", fails=True)
        assert box.json("status") == []
        person.asked()

        person.replies = [{"model": "large"}, {"effort": "medium", "role_typed": "Be terse."}]
        await chat.start(script(report("model", "effort", "prompt")))
        assert person.asked() == [["model"], ["effort", "role", "role_typed", "access"]]
        seen = json.loads(box.json("status", "fake-1")["reply"])
        assert (seen["model"], seen["effort"]) == ("large", "medium")
        assert "Be terse." in seen["prompt"]

        assert "large, medium" in await chat.start("again")
        assert person.asked() == []


@both_protocols
async def test_an_approval_is_the_persons_to_allow_decline_or_dismiss(box, mode):
    box.configure({"ask": False})
    person = Person()

    async def answer(name, reply):
        assert "waits on the person" in await chat.start(RISKY, name=name)
        person.replies = [reply]
        await chat.call("status", worker=name, wait=60)
        result = box.json("status", name)
        return result["state"], [denial["by"] for denial in result["denials"]]

    async with connect(box, person=person, mode=mode) as chat:
        assert await answer("declined", "decline") == ("completed", ["person"])
        assert await answer("dismissed", "cancel") == ("incomplete", ["nobody"])
        assert not (box.project / "deployed").exists()
        assert await answer("allowed", {"decision": "once"}) == ("completed", [])
    assert (box.project / "deployed").exists()
    assert "make deploy" in person.forms[0].message
    assert "default" not in person.forms[0].requested_schema["properties"]["decision"]


async def test_a_wrong_answer_or_too_many_questions_lose_nothing(box):
    box.configure({"ask": False})
    person = Person()
    person.replies = [{"decision": "perhaps"}, *[{"decision": "once"}] * 12]
    async with connect(box, person=person) as chat:
        await chat.start(script(*(ask_permission(command=f"step {n}") for n in range(12))))
        assert "one of: once" in await chat.call("status", worker="fake-1", fails=True)
        assert "Repeat this call" in await chat.call("status", worker="fake-1", wait=60)
        assert '"state":"completed"' in await chat.call("status", worker="fake-1", wait=60)
    assert person.replies == []


@pytest.mark.parametrize(("flags", "person"), [((), None), (("--unattended",), Person())])
async def test_with_nobody_to_ask_defaults_are_used_and_approvals_denied(box, flags, person):
    async with connect(box, *flags, person=person) as chat:
        reply = await chat.start(RISKY)
        assert "Only a person can grant" in await chat.start("hi", access="full", fails=True)
    assert "the CLI's defaults" in reply
    assert '"state":"incomplete","reason":"denied"' in reply
    assert not (box.project / "deployed").exists()


@pytest.mark.parametrize("name", ["claude-code", "codex-mcp-client"])
async def test_a_headless_harness_is_not_asked_though_it_declares_forms(box, name):
    headless = codex_call(box, turn_trigger="exec")
    env = {"CLAUDE_CODE_ENTRYPOINT": "sdk-cli"}
    async with connect(box, person=Person(), name=name, env=env) as chat:
        assert '"by":"nobody"' in await chat.start(RISKY, meta=headless)


async def test_only_the_newest_abandoned_calls_are_remembered(box):
    async def start(**repeat):
        arguments = {"cli": "fake", "prompt": "hi"}
        return await chat.client.session.call_tool(
            "cliworker_start", arguments, allow_input_required=True, **repeat
        )

    async def cancel(paused):
        responses = dict.fromkeys(paused.input_requests, types.ElicitResult(action="cancel"))
        return await start(request_state=paused.request_state, input_responses=responses)

    async with connect(box, person=Person()) as chat:
        oldest, *_, newest = [await start() for _ in range(65)]
        assert (await cancel(oldest)).input_requests == oldest.input_requests
        assert "cancelled" in (await cancel(newest)).content[0].text


async def test_status_after_an_answer_never_shows_the_question_as_still_open(box):
    box.configure({"ask": False, "max_running": 1})
    person = Person()
    person.replies = [{"decision": "once"}] * 2
    prompt = script(ask_permission(command="make"), stall())
    async with connect(box, person=person) as chat:
        await chat.start(prompt)
        assert '"state":"running"' in await chat.call("status", worker="fake-1")
        await chat.call("stop", worker="fake-1")

        await chat.start(prompt)
        await chat.start(script(stall()), access="read", wait=0)
        assert "Waits for a free slot" in await chat.call("status", worker="fake-2")


async def test_read_only_caps_workers_at_read(box):
    async with connect(box, "--read-only") as chat:
        await chat.start(script(ask_permission(path="a", then=[write("a", "x")])), access="edit")
    assert box.json("status", "fake-1")["access"] == "read"
    assert not (box.project / "a").exists()
