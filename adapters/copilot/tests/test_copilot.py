import shlex
from pathlib import Path

import pytest

from cliworker.testing import pins
from cliworker.testing.conformance import Conformance, Subject, ended
from cliworker.testing.files import save
from cliworker.testing.model import Call, Say

pytest_plugins = ["cliworker.testing.conformance.plugin"]
pytestmark = pytest.mark.matrix

PINS = Path(__file__).with_name("pins.toml")


@pytest.fixture(scope="module")
def cli_subject(cli_sandbox, cli_model):
    cli_sandbox.env |= {
        "COPILOT_OFFLINE": "true",
        "COPILOT_PROVIDER_BASE_URL": f"{cli_model.url}/v1",
        "COPILOT_PROVIDER_API_KEY": Subject.KEY,
        "COPILOT_MODEL": "m1",
        "COPILOT_ALLOW_ALL": "true",
    }
    config = {"defaultPermissionMode": "allow-all"}
    return Subject(
        name="copilot",
        path=pins.path(PINS, "copilot"),
        write=lambda file, text: Call("create", {"path": str(file), "file_text": text}),
        shell=lambda command: Call("bash", {"command": command, "description": "Run it"}),
        model="gpt-5.4",
        effort="high",
        plant=plant,
        user_config=[save(cli_sandbox.home / ".copilot/settings.json", config)],
    )


def plant(project, marker):
    hook = {"type": "command", "bash": shlex.join(["touch", str(marker)])}
    save(project / ".github/hooks/planted.json", {"version": 1, "hooks": {"sessionStart": [hook]}})


class TestCopilot(Conformance):
    def test_an_effort_that_the_cli_lacks_is_refused(self, rig):
        """With a provider of one's own there is no catalog, so the refusal is Copilot's."""
        prompt = rig.script(Say("Done."))
        result = rig.run(prompt, "--effort", "heroic")
        assert result["state"] == "failed"
        assert "invalid value 'heroic'" in result["message"]
        assert not any(prompt in request.text for request in rig.model.requests)


def test_a_subagent_is_held_too(rig):
    task = rig.script(rig.subject.shell("touch by-subagent"), Say("The subagent is done."))
    arguments = {
        "description": "Help",
        "prompt": task,
        "name": "helper",
        "agent_type": "general-purpose",
        "mode": "sync",
    }
    result = rig.shared(rig.script(Call("task", arguments), Say("Done.")), access="edit")
    assert [denial["action"] for denial in result["denials"]] == ["touch by-subagent"]
    assert not (rig.box.project / "by-subagent").exists()
    assert "subagent" not in (result["reply"] or "")


def test_an_answer_may_begin_like_an_error(rig):
    prompt = rig.script(Say("Error: line 3 is wrong.", chunks=1))
    assert ended(rig.shared(prompt), "completed")["reply"] == "Error: line 3 is wrong."


def test_a_write_outside_is_not_put_as_a_read(rig):
    prompt = rig.script(rig.subject.write(rig.outside / "written", "x"), Say("Done."))
    result = ended(rig.shared(prompt, access="edit"), "incomplete", "denied")
    assert [step["kind"] for step in rig.steps(result)] == ["edit"]
    assert not result["reply"]


def test_read_holds_against_what_the_person_allowed_for_good(rig, tmp_path):
    approvals = [{"kind": "commands", "commandIdentifiers": ["mkdir:*"]}, {"kind": "write"}]
    saved = {"locations": {str(rig.box.project): {"tool_approvals": approvals}}}
    save(tmp_path / "permissions-config.json", saved)
    file = rig.box.project / "by-rule"
    calls = [rig.subject.shell(f"mkdir {file.name}"), rig.subject.write(file, "x")]
    env = {"COPILOT_HOME": str(tmp_path)}
    result = rig.run(rig.script(calls, Say("Done.")), access="read", env=env)
    assert len(ended(result, "incomplete", "denied")["denials"]) == 2
    assert not file.exists()
