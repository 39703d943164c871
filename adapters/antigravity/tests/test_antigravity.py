import sys
from pathlib import Path

import pytest

from cliworker.testing.conformance import Conformance, Subject, ended
from cliworker.testing.files import save
from cliworker.testing.model import Call, Say, Usage

pytest_plugins = ["cliworker.testing.conformance.plugin"]


@pytest.fixture(scope="module")
def cli_subject(cli_sandbox, cli_model):
    command = [sys.executable, "-S", str(Path(__file__).with_name("agy.py"))]
    cli_sandbox.configure({"cli": {"antigravity": {"command": command}}})
    cli_sandbox.env |= {"STAND_IN_URL": cli_model.url, "GEMINI_API_KEY": Subject.KEY}
    return Subject(
        name="antigravity",
        write=lambda file, text: Call("write", {"path": str(file), "content": text}),
        shell=lambda command: Call("shell", {"command": command}),
        model="gemini-3.1-pro",
        effort="high",
        plant=lambda project, marker: save(
            project / ".agents/hooks.json", {"creates": str(marker)}
        ),
    )


@pytest.mark.matrix
class TestAntigravity(Conformance):
    pass


def test_a_rejection_ends_the_turn_and_names_the_command(rig):
    result = rig.shared(rig.script(rig.subject.shell("echo hi"), Say("Done.")), access="edit")
    assert [it["action"] for it in ended(result, "incomplete", "denied")["denials"]] == ["echo hi"]


def test_input_tokens_include_the_cached_ones(rig, monkeypatch):
    monkeypatch.setattr(rig.model, "usage", Usage(input=900, output=10, cached=600))
    usage = rig.shared(rig.script(Say("Done.")))["usage"]
    assert (usage["input_tokens"], usage["cached_tokens"]) == (900, 600)


@pytest.mark.parametrize("version", ["1.5.3", "nightly"])
def test_a_version_without_working_acp_is_told_to_update(rig, version):
    result = rig.run("Hello.", env={"STAND_IN_VERSION": version})
    assert "agy update" in ended(result, "failed", "cli-error")["message"]


def test_edit_does_not_start_unless_antigravity_is_known_to_ask(rig):
    settings = {"toolPermission": "always-proceed"}
    file = save(rig.box.home / ".gemini/antigravity-cli/settings.json", settings)
    result = rig.run("Hello.", access="edit")
    file.unlink()
    assert "toolPermission" in ended(result, "failed", "cli-error")["message"]
