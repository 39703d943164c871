import shlex
from pathlib import Path

import pytest

from cliworker.testing import pins
from cliworker.testing.conformance import Conformance, Subject
from cliworker.testing.files import save
from cliworker.testing.model import Call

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


class TestGrok(Conformance):
    pass
