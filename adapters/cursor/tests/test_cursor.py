import json
import sys
from pathlib import Path

import pytest

from cliworker.testing.conformance import Conformance, Subject, ended
from cliworker.testing.files import save
from cliworker.testing.model import Call, Say

pytest_plugins = ["cliworker.testing.conformance.plugin"]


@pytest.fixture(scope="module")
def cli_subject(cli_sandbox, cli_model):
    command = [sys.executable, "-S", str(Path(__file__).with_name("cursor_agent.py"))]
    cli_sandbox.configure({"cli": {"cursor": {"command": command}}})
    cli_sandbox.env |= {"STAND_IN_URL": cli_model.url, "CURSOR_API_KEY": Subject.KEY}
    return Subject(
        name="cursor",
        write=lambda file, text: Call("write", {"path": str(file), "content": text}),
        shell=lambda command: Call("shell", {"command": command}),
        model="composer-2.5",
        selected=lambda request: request.model == "composer-2.5[fast=true]",
        plant=lambda project, marker: save(
            project / ".cursor/hooks.json", {"creates": str(marker)}
        ),
    )


@pytest.mark.matrix
class TestCursor(Conformance):
    pass


def test_a_rejected_command_is_not_shown_as_completed(rig):
    result = rig.shared(rig.script(rig.subject.shell("echo hi"), Say("Done.")), access="edit")
    assert [step["status"] for step in rig.steps(ended(result, "incomplete", "denied"))] == [
        "denied"
    ]


def test_a_command_that_fails_is_not_shown_as_completed(rig):
    result = rig.shared(rig.script(rig.subject.shell("exit 3"), Say("Done.")))
    assert [step["status"] for step in rig.steps(result)] == ["failed"]


@pytest.mark.parametrize(
    "config", ['{"approvalMode": "unrestricted"}', '{"approvalMode": "new"}', "{"]
)
def test_edit_does_not_start_unless_cursor_is_known_to_ask(rig, tmp_path, config):
    file = save(tmp_path / "cli-config.json", config)
    result = rig.run("Hello.", access="edit", env={"CURSOR_CONFIG_DIR": str(tmp_path)})
    assert str(file) in ended(result, "failed", "cli-error")["message"]


def test_a_plan_is_kept_as_output_and_never_accepted(rig):
    params = {"toolCallId": "1", "plan": "# The plan", "todos": []}
    result = rig.shared(rig.script(request("cursor/create_plan", params), Say("Done.")))
    assert "# The plan" in "".join(event.get("text", "") for event in rig.events(result["worker"]))
    assert answered(rig)["result"]["outcome"]["outcome"] == "rejected"


def test_a_question_is_put_to_the_person(rig):
    question = {"id": "q", "prompt": "Which?", "options": [{"id": "a", "label": "This"}]}
    worker = rig.shared_worker("full")
    prompt = rig.script(request("cursor/ask_question", {"questions": [question]}), Say("Done."))
    rig.person.followup(worker, prompt)
    rig.person.answer(rig.person.question(worker), {"q": "a"})
    ended(rig.wait(worker), "completed")
    answers = answered(rig)["result"]["outcome"]["answers"]
    assert answers == [{"questionId": "q", "selectedOptionIds": ["a"]}]


def test_an_unknown_request_is_refused(rig):
    ended(rig.shared(rig.script(request("cursor/update_todos", {}), Say("Done."))), "completed")
    assert answered(rig)["error"]["code"] == -32601


def request(method, params):
    return Call("request", {"method": method, "params": params})


def answered(rig):
    return json.loads(rig.model.requests[-1].tool_results[-1])


@pytest.mark.parametrize(
    ("status", "logged_in"),
    [('{"isAuthenticated": true}', True), ('{"isAuthenticated": false}', None), ("Hello", None)],
)
def test_a_key_or_an_unknown_status_leaves_the_login_unknown(rig, status, logged_in):
    clis = rig.box.json("doctor", env={"STAND_IN_STATUS": status})["clis"]
    [cursor] = (it for it in clis if it["cli"] == "cursor")
    assert cursor["logged_in"] is logged_in


def test_a_plan_limit_is_not_the_answer(rig):
    limit = Say("\n\nUpgrade your plan to continue", chunks=1)
    assert ended(rig.run(rig.script(limit)), "blocked", "quota")["reply"] is None
