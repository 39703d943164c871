"""`claude -p` and `codex exec` as the parent, and each of them as the other's worker."""

import json
from threading import Event

import pytest

from cliworker.testing.agent import ask_permission, report, script
from cliworker.testing.model import Call, Say

pytestmark = pytest.mark.matrix

ROUTED = "The person asks to delegate"


@pytest.mark.parametrize(("parent", "cli"), [("claude", "codex"), ("codex", "claude")])
def test_plain_speech_delegates_and_the_parent_hears_once(harnesses, parent, cli):
    harness, worker = harnesses[parent], harnesses[cli]
    box, model = harness.box, harness.model

    assert "Noted." in harness.use("note: buy milk", "notes_add", text="buy milk")
    plain = model.wait_for("note: buy milk")
    offered = {tool.removeprefix(harness.prefix) for tool in plain.tools}
    assert {"cliworker_start", "cliworker_followup", "notes_add"} <= offered
    assert "Save this with the notes_add tool." in plain.text
    assert ROUTED not in plain.text

    parent_has_left = Event()
    task = f"Ask {parent} to greet."  # Were the worker's own hook live, this would route.
    model.on(task, worker.write("greeting.txt", "hello\n"), Say("Wrote it.", hold=parent_has_left))
    asked = f"Use {cli} to write a greeting"
    assert "Started ada" in harness.use(asked, "cliworker_start", cli=cli, prompt=task, name="ada")
    assert f'{harness.prefix}cliworker_start once with cli="{cli}"' in model.wait_for(asked).text

    parent_has_left.set()
    assert box.json("status", "ada", "--wait")["state"] == "completed"
    assert (box.project / "greeting.txt").read_text() == "hello\n"
    inside = model.wait_for(task)
    assert ROUTED not in inside.text
    assert "cliworker_start" not in json.dumps(inside.body)

    model.on("Sign it.", Say("Signed."))
    asked = "Tell ada to sign it"
    reply = harness.use(asked, "cliworker_followup", worker="ada", prompt="Sign it.", wait=60)
    assert "Signed." in reply
    told = model.wait_for(asked).text
    assert 'cliworker_followup with worker="ada"' in told
    assert "Wrote it." in told
    assert task in model.wait_for("Sign it.").text

    harness.say("Anything else?")
    assert model.wait_for("Anything else?").text.count("Worker ada ended") == 1

    harness.chat = None
    refusal = harness.use("Butt in", "cliworker_followup", worker="ada", prompt="Undo it.")
    assert "another conversation" in refusal
    assert "left these workers: ada (completed)" in model.wait_for("Butt in").text
    assert box.json("status", "ada")["run"] == 2


@pytest.mark.parametrize("parent", ["claude", "codex"])
def test_a_subagent_does_not_route_and_nobody_is_asked(harnesses, parent):
    harness = harnesses[parent]
    box, model = harness.box, harness.model
    passed = {"https_proxy": "http://127.0.0.1:9", "VIRTUAL_ENV": "/v", "SSH_AUTH_SOCK": "/s"}
    box.env |= passed | {"no_proxy": "127.0.0.1"}
    task, finished = "Use fake to deploy", Event()
    spawn = {
        "claude": Call("Agent", {"description": "Deploy", "prompt": task}),
        "codex": Call("spawn_agent", {"message": task}, namespace="multi_agent_v1"),
    }
    prompt = script(report("env"), ask_permission(command="make deploy"))
    start = harness.call("cliworker_start", {"cli": "fake", "prompt": prompt, "wait": 60})
    model.on(task, start, lambda request: finished.set() or Say("Tried."))
    model.on("Get help", spawn[parent], Say("Asked.", hold=finished))
    harness.say("Get help")

    assert "the CLI's defaults" in harness.result(task)
    assert not any(ROUTED in request.text for request in model.requests)
    result = box.json("status", "fake-1")
    assert result["denials"] == [{"action": "make deploy", "by": "nobody"}]
    environment = json.JSONDecoder().raw_decode(result["reply"])[0]["env"]
    assert passed.items() <= environment.items()
    assert [name for name in environment if name.startswith(("CLAUDE", "CODEX"))] == []
    assert "ANTHROPIC_AUTH_TOKEN" not in environment or parent == "codex"
