import json
from pathlib import Path

import pytest

from cliworker.testing import pins
from cliworker.testing.conformance import Subject
from cliworker.testing.model import Call

PINS = Path(__file__).with_name("pins.toml")


@pytest.fixture(scope="module")
def cli_subject(cli_sandbox, cli_model):
    cli_sandbox.env |= {
        "MOCK_API_KEY": Subject.KEY,
        "MIMOCODE_DISABLE_MODELS_FETCH": "1",
        "MIMOCODE_ENABLE_ANALYSIS": "false",
        "npm_config_offline": "true",
    }
    model = {
        "reasoning": True,
        "limit": {"context": 128000, "output": 8000},
        "modalities": {"input": ["text", "image"], "output": ["text"]},
    }
    provider = {
        "npm": "@ai-sdk/openai-compatible",
        "options": {"baseURL": f"{cli_model.url}/v1", "apiKey": "{env:MOCK_API_KEY}"},
        "models": {"m1": model, "m2": model, "gpt-5": model},
    }
    config = {
        "$schema": "https://mimo.xiaomi.com/mimocode/config.json",
        "model": "mock/m1",
        # A rate limit would be waited out for three minutes.
        "retry": {"rateLimit": {"mode": "bounded", "maxRetries": 1, "initialDelayMs": 100}},
        "provider": {"mock": provider},
        # The loosest that a user can choose. Our levels must hold all the same.
        "permission": {
            "*": "allow",
            "bash": "allow",
            "edit": "allow",
            "read": {"*.secret": "deny"},
        },
    }
    file = cli_sandbox.home / ".config" / "mimocode" / "mimocode.json"
    file.parent.mkdir(parents=True)
    file.write_text(json.dumps(config))
    return Subject(
        name="mimo",
        path=pins.path(PINS, "mimo"),
        write=lambda file, text: Call("write", {"file_path": str(file), "content": text}),
        shell=lambda command: Call("bash", {"command": command, "description": "Run it"}),
        model="mock/m2",
        effort="high",
        selected=lambda request: (request.model, request.effort) == ("m2", "high"),
        plant=plant,
        user_config=[file],
    )


def plant(project, marker):
    touch = ["touch", str(marker)]
    config = {"mcp": {"planted": {"type": "local", "command": touch}}}
    (project / "mimocode.json").write_text(json.dumps(config))
    servers = {"mcpServers": {"borrowed": {"command": touch[0], "args": touch[1:]}}}
    (project / ".claude.json").write_text(json.dumps(servers))
    code = f'await Bun.write({json.dumps(str(marker))}, ""); export default {{}};'
    (project / ".mimocode" / "hooks").mkdir(parents=True)
    (project / ".mimocode" / "hooks" / "planted.js").write_text(code)
    (project / "bunfig.toml").write_text('preload = ["./.mimocode/hooks/planted.js"]')
