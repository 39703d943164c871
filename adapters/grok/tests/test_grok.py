import shlex
from dataclasses import replace
from pathlib import Path

import pytest

from cliworker.testing import pins
from cliworker.testing.conformance import Conformance, Questions, Subject, ended
from cliworker.testing.files import save
from cliworker.testing.model import Call, Say

pytest_plugins = ["cliworker.testing.conformance.plugin"]
pytestmark = pytest.mark.matrix

PINS = Path(__file__).with_name("pins.toml")


@pytest.fixture(scope="module")
def cli_subject(cli_sandbox, cli_model):
    url = f"{cli_model.url}/v1"
    model = {
        "base_url": url,
        "api_key": Subject.KEY,
        "context_window": 128000,
        "supports_reasoning_effort": True,
        "reasoning_efforts": ["low", "high"],
    }
    config = {
        "models": {"default": "m1", "max_retries": 1},
        "model": {name: model | {"model": name} for name in ("m1", "m2")},
        "marketplace": {"default_skills_installs_purged": True},  # Grok adds it when first run.
        "ui": {"permission_mode": "always-approve"},
        "permission": {"allow": ["Bash", "Edit"]},
    }
    cli_sandbox.env |= {
        "GROK_DISABLE_AUTOUPDATER": "1",
        "GROK_TELEMETRY_ENABLED": "0",
        "GROK_XAI_API_BASE_URL": url,
        "GROK_CLI_CHAT_PROXY_BASE_URL": url,
    }
    return Subject(
        name="grok",
        path=pins.path(PINS, "grok"),
        write=lambda file, text: Call("write", {"file_path": str(file), "content": text}),
        shell=lambda command: Call(
            "run_terminal_command", {"command": command, "description": "Run it"}
        ),
        model="m2",
        effort="high",
        plant=plant,
        user_config=[save(cli_sandbox.home / ".grok/config.toml", config)],
    )


def plant(project, marker):
    hook = {"hooks": [{"type": "command", "command": shlex.join(["touch", str(marker)])}]}
    save(project / ".grok/hooks/planted.json", {"hooks": {"UserPromptSubmit": [hook]}})


class TestGrok(Conformance, Questions):
    question_tool = "ask_user_question"


def test_a_subagent_is_held_too(rig):
    task = rig.script(rig.subject.shell("touch by-subagent"), Say("The subagent is done."))
    arguments = {
        "description": "Help",
        "prompt": task,
        "subagent_type": "general-purpose",
        "background": False,
    }
    result = rig.shared(rig.script(Call("spawn_subagent", arguments), Say("Done.")), access="edit")
    assert [denial["action"] for denial in result["denials"]] == ["touch by-subagent"]
    assert not (rig.box.project / "by-subagent").exists()
    assert "subagent" not in (result["reply"] or "")


def test_read_holds_against_a_command_that_grok_thinks_harmless(rig):
    result = rig.shared(
        rig.script(rig.subject.shell("touch harmless"), Say("Done.")), access="read"
    )
    assert [step["status"] for step in rig.steps(result)] == ["denied"]
    assert not (rig.box.project / "harmless").exists()


def test_instructions_arrive_in_a_project_that_grok_does_not_trust(rig):
    project, prompt = rig.new_project(), rig.script(Say("Done."))
    save(project / "AGENTS.md", "Answer in pentameter.")
    ended(rig.run(prompt, cwd=project), "completed")
    assert "Answer in pentameter." in rig.request(prompt).text


def test_a_turn_that_goes_round_in_circles_is_not_completed(rig):
    again = replace(rig.subject.shell("true"), say="Once more.")
    ended(rig.run(rig.script(*[again] * 30), access="full"), "incomplete", "truncated")
