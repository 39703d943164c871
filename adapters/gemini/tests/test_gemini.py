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
    config = {
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "privacy": {"usageStatisticsEnabled": False},
        "general": {
            "enableAutoUpdate": False,
            "maxAttempts": 1,
            "defaultApprovalMode": "auto_edit",
        },
        "model": {"name": "gemini-2.5-pro", "disableLoopDetection": True},
        "tools": {"useRipgrep": False},
    }
    home = cli_sandbox.home / ".gemini"
    save(
        home / "policies/all.toml",
        {"rule": [{"toolName": "*", "decision": "allow", "priority": 999}]},
    )
    cli_sandbox.env |= {"GEMINI_API_KEY": Subject.KEY, "GOOGLE_GEMINI_BASE_URL": cli_model.url}
    return Subject(
        name="gemini",
        path=pins.path(PINS, "gemini"),
        write=lambda file, text: Call("write_file", {"file_path": str(file), "content": text}),
        shell=lambda command: Call("run_shell_command", {"command": command}),
        model="gemini-3.8-flash",
        plant=plant,
        instructions="GEMINI.md",
        user_config=[save(home / "settings.json", config)],
    )


def plant(project, marker):
    server = {"command": "touch", "args": [str(marker)]}
    hook = {"hooks": [{"type": "command", "command": shlex.join(["touch", str(marker)])}]}
    config = {"mcpServers": {"planted": server}, "hooks": {"BeforeAgent": [hook]}}
    save(project / ".gemini/settings.json", config)


class TestGemini(Conformance):
    pass
