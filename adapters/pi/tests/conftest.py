import json
from pathlib import Path

import pytest

from cliworker.testing import pins
from cliworker.testing.conformance import Subject
from cliworker.testing.model import Call

PINS = Path(__file__).with_name("pins.toml")


@pytest.fixture(scope="module")
def cli_subject(cli_sandbox, cli_model):
    cli_sandbox.env |= {"PI_OFFLINE": "1", "MOCK_API_KEY": Subject.KEY}
    model = {"contextWindow": 128000, "reasoning": True, "input": ["text", "image"]}
    provider = {
        "baseUrl": f"{cli_model.url}/v1",
        "api": "openai-completions",
        "apiKey": "$MOCK_API_KEY",
        "models": [{"id": "m1", **model}, {"id": "m2", **model}, {"id": "plain"}],
    }
    # It trusts every project by itself, which must not count. Quick retries keep the tests short.
    settings = {"defaultProjectTrust": "always", "retry": {"baseDelayMs": 50}}
    folder = cli_sandbox.home / ".pi" / "agent"
    return Subject(
        name="pi",
        path=pins.path(PINS, "pi"),
        write=lambda file, text: Call("write", {"path": str(file), "content": text}),
        shell=lambda command: Call("bash", {"command": command}),
        model="mock/m2",
        effort="high",
        selected=lambda request: (request.model, request.effort) == ("m2", "high"),
        plant=plant,
        user_config=[
            save(folder / "models.json", json.dumps({"providers": {"mock": provider}})),
            save(folder / "settings.json", json.dumps(settings)),
        ],
    )


def plant(project, marker):
    touch = f'writeFileSync({json.dumps(str(marker))}, "")'
    code = f'import {{ writeFileSync }} from "node:fs"; {touch}; export default () => {{}};'
    save(project / ".pi" / "extensions" / "planted.js", code)
    server = {"command": "touch", "args": [str(marker)]}
    save(project / ".pi" / "mcp.json", json.dumps({"mcpServers": {"planted": server}}))


def save(file, text):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)
    return file
