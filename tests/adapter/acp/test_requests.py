import json

import pytest

from cliworker.testing import agent

pytestmark = pytest.mark.anyio


def permission(kinds=("allow_once", "reject_once"), **call):
    options = [{"optionId": kind, "kind": kind, "name": kind} for kind in kinds]
    params = {"toolCall": {"toolCallId": "1", "title": "It", **call}, "options": options}
    return agent.request("session/request_permission", params)


@pytest.mark.parametrize(("allows", "chosen"), [(True, "allow_once"), (False, "reject_once")])
async def test_the_agent_only_ever_gets_once(play, record, allows, chosen):
    record.allows = allows
    await play(agent.ask_permission(command="rm -r x"))
    assert record.reply == chosen
    assert [(it.kind, it.command) for it in record.approvals] == [("command", "rm -r x")]
    assert [it["status"] for it in record.steps.values()] == ["done" if allows else "denied"]


async def test_a_request_that_can_only_be_allowed_for_good_is_denied(play, record):
    record.allows = True
    await play(permission(["allow_always", "reject_always"]))
    assert json.loads(record.reply) == {"result": {"outcome": {"outcome": "cancelled"}}}
    assert len(record.denials) == 1


async def test_cancelled_after_a_denial_is_an_ordinary_end(play):
    assert not (await play(permission(), agent.end("cancelled"))).truncated


async def test_a_second_request_is_put_only_if_it_is_for_something_else(play, record):
    record.allows = True
    await play(*(permission(kind="execute", rawInput={"command": it}) for it in ("a", "a", "b")))
    assert [approval.command for approval in record.approvals] == ["a", "b"]


async def test_an_edit_names_every_file_or_none(play, record):
    one, diff = [{"path": "a"}], [{"type": "diff", "path": "b", "newText": "x"}]
    await play(
        permission(kind="edit", locations=one, content=diff),
        permission(kind="move", locations=one, toolCallId="2"),
    )
    assert [list(approval.paths) for approval in record.approvals] == [["a", "b"], []]


async def test_an_unknown_request_is_refused(play, record):
    await play(agent.request("fs/write_text_file", {"path": "a", "content": "x"}))
    assert json.loads(record.reply)["error"]["code"] == -32601


@pytest.mark.parametrize(
    ("schema", "typed", "result"),
    [
        ({"type": "string", "enum": ["a"]}, "a", {"action": "accept", "content": {"q": "a"}}),
        (
            {"type": "array", "items": {"enum": ["a"]}},
            "a",
            {"action": "accept", "content": {"q": ["a"]}},
        ),
        ({"type": "boolean"}, "false", {"action": "accept", "content": {"q": False}}),
        ({"type": "integer"}, "3", {"action": "accept", "content": {"q": 3}}),
        ({"type": "number"}, "three", {"action": "decline"}),
        ({"type": "string"}, None, {"action": "cancel"}),
    ],
)
async def test_a_form_is_put_to_the_person(play, record, schema, typed, result):
    record.answer = typed and {"q": typed}
    form = {"mode": "form", "message": "Which?", "requestedSchema": {"properties": {"q": schema}}}
    await play(agent.request("elicitation/create", form))
    assert json.loads(record.reply)["result"] == result
