"""A scripted CLI for each transport."""

import sys
from pathlib import Path

from cliworker.testing import agent

_STAND_IN = Path(__file__).parents[1] / "adapter" / "oneshot" / "stand_in.py"
_FIELDS = {"text": "result", "session": "id", "error": "error"}
_RECIPES = {
    "text": {"output": {"session_pattern": r"^session (\S+)$"}},
    "json": {"output": _FIELDS},
    "jsonl": {"output": _FIELDS},
}


def add_clis(box):
    """`fake` speaks ACP. The one-shot `text`, `json` and `jsonl` run their prompt as Python."""
    access = {"read": [], "edit": [], "full": []}
    one_shot = {
        "command": [sys.executable, "-I", "-S", str(_STAND_IN)],
        "env": {"PLAY": "exec(call['stdin'])"},
        "access": access,
        "args": {"resume": ["--resume", "{session}"]},
    }
    clis = {name: {"protocol": name, **one_shot, **own} for name, own in _RECIPES.items()}
    clis["fake"] = {"protocol": "acp", "command": agent.command(), "access": access}
    box.configure({"ask": False, "cli": clis})
