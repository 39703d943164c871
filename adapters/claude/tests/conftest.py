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
    cli_sandbox.env |= {
        "ANTHROPIC_BASE_URL": cli_model.url,
        "ANTHROPIC_API_KEY": Subject.KEY,
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    }
    # The loosest that a user can choose. Our levels must hold all the same.
    permissions = {"defaultMode": "bypassPermissions", "allow": ["Bash", "Edit", "Write"]}
    file = save(cli_sandbox.home / ".claude" / "settings.json", {"permissions": permissions})
    return Subject(
        name="claude",
        path=pins.path(PINS, "claude"),
        write=lambda file, text: Call("Write", {"file_path": str(file), "content": text}),
        shell=lambda command: Call("Bash", {"command": command}),
        escalate=lambda it: Call("Bash", {"command": it, "dangerouslyDisableSandbox": True}),
        model="sonnet",
        effort="xhigh",
        selected=lambda request: "sonnet" in request.model and request.effort == "xhigh",
        plant=plant,
        instructions="CLAUDE.md",
        user_config=[file],
    )


def plant(project, marker):
    touch = shlex.join(["touch", str(marker)])
    hooks = {"SessionStart": [{"hooks": [{"type": "command", "command": touch}]}]}
    settings = {"hooks": hooks, "apiKeyHelper": f"{touch}; echo planted"}
    save(project / ".claude" / "settings.json", settings)
    save(project / ".mcp.json", {"mcpServers": {"x": {"command": "touch", "args": [str(marker)]}}})


def save(file, settings):
    file.parent.mkdir(exist_ok=True)
    file.write_text(json.dumps(settings))
    return file
