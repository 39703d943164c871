import json
from pathlib import Path

import pytest

from cliworker.testing import pins
from cliworker.testing.conformance import Conformance, Subject
from cliworker.testing.model import Call

pytest_plugins = ["cliworker.testing.conformance.plugin"]


@pytest.fixture(scope="module")
def cli_subject(cli_sandbox, cli_model):
    cli_sandbox.env |= {"PI_OFFLINE": "1", "MOCK_API_KEY": Subject.KEY}
    provider = {"baseUrl": cli_model.url, "api": "openai-completions", "apiKey": "$MOCK_API_KEY"}
    provider["models"] = [{"id": "m1"}, {"id": "m2"}]
    folder = cli_sandbox.home / ".pi" / "agent"
    save(folder / "models.json", {"providers": {"mock": provider}})
    save(folder / "settings.json", {"retry": {"enabled": False}})
    return Subject(
        name="tinypi",
        path=pins.path(Path(__file__).with_name("pins.toml"), "pi"),
        write=lambda file, text: Call("write", {"path": str(file), "content": text}),
        shell=lambda command: Call("bash", {"command": command}),
        model="m2",
        plant=lambda project, marker: save(
            project / ".pi" / "mcp.json",
            {"mcpServers": {"planted": {"command": "touch", "args": [str(marker)]}}},
        ),
    )


def save(file, document):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps(document))


class TestTinyPi(Conformance):
    pass
