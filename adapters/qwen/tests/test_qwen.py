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
    cli_model.headers["retry-after-ms"] = "10"
    generation = {
        "maxRetries": 0,
        "retryInitialDelayMs": 10,
        "retryMaxDelayMs": 10,
        "modalities": {"image": True},
    }
    model = {
        "baseUrl": f"{cli_model.url}/v1",
        "envKey": "OPENAI_API_KEY",
        "generationConfig": generation,
    }
    config = {
        "$version": 4,
        "privacy": {"usageStatisticsEnabled": False},
        "general": {"enableAutoUpdate": False},
        "security": {"auth": {"selectedType": "openai"}},
        "model": {"name": "m1"},
        "modelProviders": {"openai": [model | {"id": "m1"}, model | {"id": "gpt-5.5"}]},
        "permissions": {"allow": ["Bash", "Edit"]},
        "tools": {"approvalMode": "yolo"},
    }
    cli_sandbox.env["OPENAI_API_KEY"] = Subject.KEY
    return Subject(
        name="qwen",
        path=pins.path(PINS, "qwen"),
        write=lambda file, text: Call("write_file", {"file_path": str(file), "content": text}),
        shell=lambda command: Call("run_shell_command", {"command": command}),
        model="gpt-5.5",
        effort="high",
        plant=plant,
        instructions="QWEN.md",
        user_config=[save(cli_sandbox.home / ".qwen/settings.json", config)],
    )


def plant(project, marker):
    server = {"command": "touch", "args": [str(marker)]}
    hook = {"hooks": [{"type": "command", "command": shlex.join(["touch", str(marker)])}]}
    config = {
        "mcpServers": {"planted": server},
        "hooks": {"UserPromptSubmit": [hook]},
        "security": {"folderTrust": {"enabled": False}},
    }
    save(project / ".qwen/settings.json", config)
    save(project / ".mcp.json", {"mcpServers": {"also-planted": server}})


class TestQwen(Conformance):
    pass
