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


class TestKimi(Conformance):
    pass


def test_its_question_is_put_to_the_person(rig):
    options = [{"label": it, "description": it} for it in ("Tabs", "Spaces")]
    question = {"question": "Which?", "header": "Style", "options": options}
    worker = rig.shared_worker("full")
    rig.person.followup(
        worker, rig.script(Call("AskUserQuestion", {"questions": [question]}), Say("Done."))
    )
    asked = rig.person.question(worker)
    rig.person.answer(asked, {asked["fields"][0]["id"]: "Spaces"})
    ended(rig.wait(worker), "completed")
    assert "Spaces" in rig.model.requests[-1].tool_results[-1]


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
