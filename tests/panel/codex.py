"""Real Codex in a sandbox, with a scripted model."""

import os
import time
from pathlib import Path

from cliworker.testing import pins
from cliworker.testing.codex import configure_codex
from cliworker.testing.model import Call

ADAPTERS = Path(__file__).parents[2] / "adapters"


def add_pinned(box, cli):
    folders = pins.path(ADAPTERS / cli / "tests" / "pins.toml", cli)
    box.env["PATH"] = os.pathsep.join([*map(str, folders), box.env["PATH"]])


def add_codex(box, model):
    """Its account has used 38% of a five-hour window."""
    add_pinned(box, "codex")
    configure_codex(box.home, model.url)
    model.headers = {
        "x-codex-primary-used-percent": "38",
        "x-codex-primary-window-minutes": "300",
        "x-codex-primary-reset-at": str(int(time.time()) + 7200),
    }


def shell(command, **more):
    return Call("exec_command", {"cmd": command, **more})


def escalate(command):
    return shell(command, sandbox_permissions="require_escalated", justification="It is needed.")
