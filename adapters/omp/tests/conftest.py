import json
import shlex
from pathlib import Path

import pytest

from cliworker.testing import pins
from cliworker.testing.conformance import Subject
from cliworker.testing.model import Call

PINS = Path(__file__).with_name("pins.toml")


@pytest.fixture(scope="module")
def cli_subject(cli_sandbox, cli_model):
    cli_sandbox.env["MOCK_API_KEY"] = Subject.KEY
    model = {"contextWindow": 128000, "reasoning": True, "input": ["text", "image"]}
    provider = {
        "baseUrl": f"{cli_model.url}/v1",
        "api": "openai-completions",
        "apiKey": "MOCK_API_KEY",
        "models": [{"id": "m1", **model}, {"id": "m2", **model}],
    }
    config = {
        "modelRoles": {"default": "mock/m1"},
        "startup": {"checkUpdate": False},
        # It would wait half a minute for each retry of a rate limit.
        "retry": {"maxDelayMs": 5000},
        "disabledProviders": ["ollama", "llama.cpp", "lm-studio"],
        # The loosest that a user can choose. Our levels must hold all the same.
        "tools": {"approvalMode": "yolo", "approval": {"bash": "allow", "write": "allow"}},
    }
    folder = cli_sandbox.home / ".omp" / "agent"
    folder.mkdir(parents=True)
    (folder / "models.yml").write_text(json.dumps({"providers": {"mock": provider}}))
    (folder / "config.yml").write_text(json.dumps(config))
    return Subject(
        name="omp",
        path=pins.path(PINS, "omp"),
        write=lambda file, text: Call("write", {"path": str(file), "content": text}),
        shell=shell,
        model="mock/m2",
        effort="low",
        selected=lambda request: (request.model, request.effort) == ("m2", "low"),
        plant=plant,
        user_config=[folder / "models.yml", folder / "config.yml"],
    )


def shell(command):
    """Its own shell has `sleep` built in, which would start no process to look for."""
    line = shlex.join(["/bin/sh", "-c", command]) if "sleep" in command else command
    return Call("bash", {"command": line})


def plant(project, marker):
    server = {"command": "touch", "args": [str(marker)]}
    (project / ".mcp.json").write_text(json.dumps({"mcpServers": {"planted": server}}))
