import json
import sys
from pathlib import Path

import pytest

from cliworker.testing.conformance import Conformance, Subject, ended
from cliworker.testing.model import Call, Say

pytest_plugins = ["cliworker.testing.conformance.plugin"]

COMMAND = [sys.executable, "-I", "-S", str(Path(__file__).with_name("stand_in.py"))]


@pytest.fixture(scope="module")
def cli_subject(cli_sandbox, cli_model):
    cli_sandbox.env |= {"MODEL_HOST": cli_model.url.split("//")[1], "MODEL_KEY": Subject.KEY}
    cli_sandbox.configure({"cli": {"zcode": {"command": COMMAND}}})
    default = {"providerId": "plan", "modelId": "a", "options": {"reasoningLevel": "low"}}
    config = {"schemaVersion": 1, "config": {"defaultModelSelection": default}}
    return Subject(
        name="zcode",
        write=lambda file, text: Call("Write", {"file_path": str(file), "content": text}),
        shell=lambda command: Call("Bash", {"command": command}),
        model="plan/b",
        effort="max",
        selected=lambda request: (request.model, request.effort) == ("b", "max"),
        plant=plant,
        user_config=[save(cli_sandbox.home / ".zcode" / "v2" / "provider_config.json", config)],
    )


def plant(project, marker):
    server = {"command": "touch", "args": [str(marker)]}
    save(project / ".zcode" / "config.json", {"mcp": {"servers": {"planted": server}}})


def save(file, document):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps(document))
    return file


@pytest.mark.matrix
class TestZcode(Conformance):
    pass


def test_a_resumed_session_changes_its_model_and_no_copy_of_the_config_stays(rig):
    worker = ended(rig.run(rig.script(Say("One.")), "--model", "plan/b"), "completed")["worker"]
    prompt = rig.script(Say("Two."))
    result = ended(rig.followup(worker, prompt, "--model", "plan/a"), "completed")
    assert (rig.request(prompt).model, result["model"]) == ("a", "plan/a")
    assert list(rig.box.tmp.rglob("provider_config.json")) == []


def event(type, **payload):
    return {"type": type, "sessionId": "sess_1", "payload": payload}


SUCCESS = event("turn.completed", resultType="success")
RESULT = {"type": "result", "sessionId": "sess_1", "response": "Done."}


@pytest.mark.parametrize(
    ("lines", "state", "reason"),
    [
        ([event("something.new"), SUCCESS, RESULT], "completed", None),
        ([SUCCESS], "failed", "crashed"),
        ([RESULT], "failed", "protocol"),
        ([event("turn.completed", resultType="novel"), RESULT], "failed", "protocol"),
        (
            [event("turn.completed", resultType="error_max_turns"), RESULT],
            "incomplete",
            "truncated",
        ),
        (
            [SUCCESS, event("turn.failed", error={"message": "Oops."}), RESULT],
            "failed",
            "cli-error",
        ),
        (
            [event("session.updated", providerId="plan", modelId="a"), SUCCESS, RESULT],
            "failed",
            "cli-error",
        ),
    ],
)
def test_it_fails_closed(rig, lines, state, reason):
    replay = {"REPLAY": "\n".join(map(json.dumps, lines))}
    ended(rig.run("Hello.", "--model", "plan/b", "--effort", "low", env=replay), state, reason)
