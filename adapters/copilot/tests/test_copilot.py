import shlex
from pathlib import Path

import pytest

from cliworker.testing import pins
from cliworker.testing.conformance import Conformance, Subject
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
