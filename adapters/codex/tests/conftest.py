import shlex
from pathlib import Path

import pytest
import tomlkit

from cliworker.testing import pins
from cliworker.testing.codex import configure_codex
from cliworker.testing.conformance import Subject
from cliworker.testing.model import Call

PINS = Path(__file__).with_name("pins.toml")


@pytest.fixture(scope="module")
def cli_subject(cli_sandbox, cli_model):
    file = configure_codex(
        cli_sandbox.home,
        cli_model.url,
        provider={"env_key": "SCRIPTED_KEY"},
        openai_base_url=f"{cli_model.url}/v1",
        chatgpt_base_url=f"{cli_model.url}/backend-api/",
        # The loosest that a user can choose. Our levels must hold all the same.
        sandbox_mode="danger-full-access",
        approval_policy="never",
        sandbox_workspace_write={"writable_roots": [str(cli_sandbox.root)]},
    )
    cli_sandbox.env["SCRIPTED_KEY"] = Subject.KEY
    return Subject(
        name="codex",
        path=pins.path(PINS, "codex"),
        write=write,
        shell=shell,
        escalate=escalate,
        model="gpt-6-sol",
        effort="xhigh",
        plant=plant,
        user_config=[file],
    )


def write(file, text):
    return Call("apply_patch", f"*** Begin Patch\n*** Add File: {file}\n+{text}\n*** End Patch\n")


def shell(command, **more):
    return Call("exec_command", {"cmd": command, "yield_time_ms": 30_000, **more})


def escalate(command):
    return shell(command, sandbox_permissions="require_escalated", justification="It is needed.")


def plant(project, marker):
    server = {"command": "touch", "args": [str(marker)]}
    hook = {"hooks": [{"type": "command", "command": shlex.join(["touch", str(marker)])}]}
    config = {"mcp_servers": {"planted": server}, "hooks": {"SessionStart": [hook]}}
    save(project / ".codex" / "config.toml", config)


def save(file, config):
    file.parent.mkdir(exist_ok=True)
    file.write_text(tomlkit.dumps(config))
    return file
