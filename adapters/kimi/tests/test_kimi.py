import tomllib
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
    model = {
        "provider": "scripted",
        "max_context_size": 128000,
        "capabilities": ["thinking", "tool_use", "image_in"],
        "support_efforts": ["low", "high"],
        "default_effort": "low",
    }
    provider = {"type": "openai", "base_url": f"{cli_model.url}/v1", "api_key": Subject.KEY}
    config = {
        "default_model": "m1",
        "default_permission_mode": "auto",
        "providers": {"scripted": provider},
        "models": {name: model | {"model": name} for name in ("m1", "m2")},
    }
    cli_sandbox.env |= {
        "KIMI_DISABLE_TELEMETRY": "1",
        "KIMI_CODE_NO_AUTO_UPDATE": "1",
        "KIMI_LOOP_MAX_ATTEMPTS_PER_STEP": "1",
    }
    return Subject(
        name="kimi",
        path=pins.path(PINS, "kimi"),
        write=lambda file, text: Call("Write", {"path": str(file), "content": text}),
        shell=lambda command: Call("Bash", {"command": command}),
        model="m2",
        effort="high",
        plant=plant,
        user_config=[save(cli_sandbox.home / ".kimi-code/config.toml", config)],
    )


def plant(project, marker):
    server = {"command": "touch", "args": [str(marker)]}
    save(project / ".mcp.json", {"mcpServers": {"planted": server}})


class TestKimi(Conformance, Questions):
    question_tool = "AskUserQuestion"


def test_a_subagent_is_held_too(rig):
    task = rig.script(rig.subject.shell("touch by-subagent"), Say("The subagent is done."))
    arguments = {"description": "Help", "prompt": task, "run_in_background": False}
    result = rig.shared(rig.script(Call("Agent", arguments), Say("Done.")), access="edit")
    assert [denial["action"] for denial in result["denials"]] == ["touch by-subagent"]
    assert not (rig.box.project / "by-subagent").exists()
    assert "subagent" not in (result["reply"] or "")


@pytest.mark.parametrize("mode", ["overwrite", "append"])
def test_edit_holds_through_a_link_that_leads_out(rig, mode):
    link = rig.box.project / f"link-{mode}"
    link.symlink_to(rig.outside)
    call = Call("Write", {"path": str(link / "escaped"), "content": "x", "mode": mode})
    result = rig.shared(rig.script(call, Say("Done.")), access="edit")
    link.unlink()
    ended(result, "incomplete", "denied")
    assert not (rig.outside / "escaped").exists()


def test_an_edit_made_for_it_keeps_line_ends_and_other_scripts(rig):
    file = rig.box.project / "windows.txt"
    file.write_bytes("世界\r\nold\r\n".encode())
    change = Call("Edit", {"path": str(file), "old_string": "old", "new_string": "new"})
    prompt = rig.script(Call("Read", {"path": str(file)}), change, Say("Done."))
    ended(rig.shared(prompt, access="edit"), "completed")
    assert file.read_bytes() == "世界\r\nnew\r\n".encode()


def test_read_holds_against_the_persons_allow_rules(rig, tmp_path):
    rules = [{"decision": "allow", "pattern": tool} for tool in ("Bash", "Write")]
    usual = tomllib.loads(rig.subject.user_config[0].read_text())
    save(tmp_path / "config.toml", usual | {"permission": {"rules": rules}})
    file = rig.box.project / "by-rule"
    calls = [rig.subject.shell(f"mkdir {file.name}"), rig.subject.write(file, "x")]
    env = {"KIMI_CODE_HOME": str(tmp_path)}
    result = rig.run(rig.script(calls, Say("Done.")), access="read", env=env)
    assert len(ended(result, "incomplete", "denied")["denials"]) == 2
    assert not file.exists()
