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
