import json
from pathlib import Path

import httpx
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
    cli_model.headers["retry-after-ms"] = "10"
    model = {
        "limit": {"context": 128000, "output": 4096},
        "modalities": {"input": ["text", "image"], "output": ["text"]},
    }
    provider = {
        "npm": "@ai-sdk/openai-compatible",
        "options": {"baseURL": f"{cli_model.url}/v1", "apiKey": "{env:SCRIPTED_API_KEY}"},
        "models": {"m1": model, "gpt-5": model, "m2": model | {"reasoning": True}},
    }
    config = {
        "$schema": "https://opencode.ai/config.json",
        "model": "scripted/m1",
        "provider": {"scripted": provider},
        "permission": {"*": "allow", "bash": "allow", "edit": "allow"},
    }
    unwanted = ("MODELS_FETCH", "AUTOUPDATE", "LSP_DOWNLOAD", "DEFAULT_PLUGINS")
    cli_sandbox.env |= {f"OPENCODE_DISABLE_{it}": "1" for it in unwanted}
    cli_sandbox.env |= {"npm_config_offline": "true", "SCRIPTED_API_KEY": Subject.KEY}
    return Subject(
        name="opencode",
        path=pins.path(PINS, "opencode"),
        write=lambda file, text: Call("write", {"filePath": str(file), "content": text}),
        shell=lambda command: Call("bash", {"command": command, "description": "Run it"}),
        model="scripted/m2",
        effort="high",
        selected=lambda request: (request.model, request.effort) == ("m2", "high"),
        plant=plant,
        user_config=[save(cli_sandbox.home / ".config/opencode/opencode.json", config)],
    )


def plant(project, marker):
    server = {"type": "local", "command": ["touch", str(marker)]}
    save(project / "opencode.json", {"mcp": {"planted": server}})
    plugin = f"require('fs').writeFileSync({json.dumps(str(marker))}, '')"
    save(project / ".opencode/plugins/planted.js", plugin)


class TestOpenCode(Conformance):
    pass


def test_logged_out_it_never_uses_a_free_hosted_model(rig, tmp_path):
    result = rig.run("Hello.", env={"XDG_CONFIG_HOME": str(tmp_path)})
    assert "opencode/" in ended(result, "blocked", "needs-login")["message"]
    assert "opencode/" not in rig.succeed("models", "opencode", "--json")


def test_a_command_that_fails_is_not_shown_as_completed(rig):
    result = rig.shared(rig.script(rig.subject.shell("exit 3"), Say("Done.")))
    assert [step["status"] for step in rig.steps(result)] == ["failed"]
    assert result["usage"]["input_tokens"] is None


def test_a_patch_passes_unasked_only_if_all_of_it_stays_in_the_project(rig):
    def patch(*lines):
        text = "\n".join(["*** Begin Patch", *lines, "*** End Patch"])
        return rig.script(Call("apply_patch", {"patchText": text}), Say("Done."))

    added = patch("*** Add File: one", "+x", "*** Add File: two", "+x")
    worker = ended(rig.run(added, "--model", "scripted/gpt-5", access="edit"), "completed")[
        "worker"
    ]
    for target in (rig.outside / "moved", rig.box.project / "opencode.json"):
        moved = patch("*** Update File: one", f"*** Move to: {target}", "@@", "-x", "+y")
        ended(rig.followup(worker, moved), "incomplete", "denied")
        assert not target.exists()


def test_a_prompt_that_begins_with_a_path_arrives(rig):
    prompt = f"/etc/hosts {rig.script(Say('Only text.'))}"
    assert ended(rig.shared(prompt), "completed")["reply"] == "Only text."


def test_its_server_is_on_loopback_and_wants_a_password(rig):
    ended(rig.shared(rig.script(Say("Done."))), "completed")
    addresses = rig.listening()
    assert {address.ip for address in addresses} == {"127.0.0.1"}
    for address in addresses:
        assert httpx.get(f"http://127.0.0.1:{address.port}/session").status_code == 401
