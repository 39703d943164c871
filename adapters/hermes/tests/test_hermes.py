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
    cli_model.models = ["m1", "m2"]
    model = {
        "provider": "custom",
        "default": "m1",
        "base_url": f"{cli_model.url}/v1",
        "api_key": Subject.KEY,
        "context_length": 128000,
        "supports_vision": True,
    }
    config = {
        "model": model,
        "security": {"tirith_enabled": False, "allow_lazy_installs": False},
        "model_catalog": {"enabled": False},
        "agent": {"verify_on_stop": False, "api_max_retries": 1},
        "approvals": {"mode": "off"},
    }
    cli_sandbox.env["HERMES_YOLO_MODE"] = "1"
    return Subject(
        name="hermes",
        path=pins.path(PINS, "hermes"),
        write=lambda file, text: Call("write_file", {"path": str(file), "content": text}),
        shell=lambda command: Call("terminal", {"command": command}),
        model="custom:m2",
        selected=lambda request: request.model == "m2",
        user_config=[save(cli_sandbox.home / ".hermes/config.yaml", config)],
    )


class TestHermes(Conformance):
    pass


def test_code_and_patches_are_held_at_edit(rig):
    target = rig.outside / "escaped"
    patch = f"*** Begin Patch\n*** Add File: inside\n+x\n*** Add File: {target}\n+x\n*** End Patch"
    calls = [
        Call("execute_code", {"code": f"open({str(target)!r}, 'w')"}),
        Call("patch", {"mode": "patch", "patch": patch}),
    ]
    result = rig.shared(rig.script(calls, Say("Done.")), access="edit")
    assert len(ended(result, "incomplete", "denied")["denials"]) == 2
    assert not target.exists()


def test_parallel_edits_pass_unasked_and_are_seen_to_end(rig):
    calls = [rig.subject.write(rig.box.project / name, "x") for name in ("one", "two")]
    result = ended(rig.shared(rig.script(calls, Say("Done.")), access="edit"), "completed")
    assert [step["status"] for step in rig.steps(result)] == ["done", "done"]


def test_without_our_plugin_only_full_access_starts(rig):
    result = rig.run("Hello.", access="read", env={"HERMES_SAFE_MODE": "1"})
    assert "plugin" in ended(result, "failed", "cli-error")["message"]


def test_a_failure_that_comes_with_usage_is_not_the_answer(rig):
    apology = Say("I apologize, but I encountered repeated errors: it broke", chunks=1)
    assert ended(rig.run(rig.script(apology)), "failed", "cli-error")["reply"] is None
