import json
import re
from pathlib import Path

import pytest

from cliworker.testing import pins
from cliworker.testing.codex import configure_codex
from cliworker.testing.files import save
from cliworker.testing.model import Call, Say, ScriptedModel
from cliworker.testing.sandbox import Sandbox

pytestmark = pytest.mark.matrix

ADAPTERS = Path(__file__).parents[2] / "adapters"
CLIS = ("codex", "claude", "opencode")


def answer(request):
    """Each CLI's own way to write a file in the folder that it says it works in."""
    copy = re.search(r"/[^\s\"'<>\\]*/workspaces/[^\s\"'<>\\]*/project", json.dumps(request.body))
    file = f"{copy[0]}/answer.txt"
    if "Write" in request.tools:
        return Call("Write", {"file_path": file, "content": "42\n"})
    if "write" in request.tools:
        return Call("write", {"filePath": file, "content": "43\n"})
    return Call("apply_patch", f"*** Begin Patch\n*** Add File: {file}\n+41\n*** End Patch\n")


def aim_clis_at(url, box):
    configure_codex(box.home, url)
    endpoint = {
        "npm": "@ai-sdk/openai-compatible",
        "options": {"baseURL": f"{url}/v1", "apiKey": "dummy"},
        "models": {"m1": {}},
    }
    save(
        box.home / ".config/opencode/opencode.json",
        {"model": "scripted/m1", "provider": {"scripted": endpoint}},
    )
    unwanted = ("MODELS_FETCH", "AUTOUPDATE", "LSP_DOWNLOAD", "DEFAULT_PLUGINS")
    box.env |= {f"OPENCODE_DISABLE_{each}": "1" for each in unwanted} | {
        "npm_config_offline": "true",
        "ANTHROPIC_BASE_URL": url,
        "ANTHROPIC_API_KEY": "dummy",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    }


def test_three_real_clis_compete_and_the_winner_is_applied(tmp_path):
    path = [each for cli in CLIS for each in pins.path(ADAPTERS / cli / "tests/pins.toml", cli)]
    with ScriptedModel() as model, Sandbox(tmp_path, path) as box:
        aim_clis_at(model.url, box)
        model.on("Write the answer", answer, Say("Done."))
        check = ["--check", "grep -x 42 answer.txt"]
        results = box.json("compare", ",".join(CLIS), "Write the answer", *check, timeout=240)[
            "results"
        ]
        assert [each["reason"] for each in results] == ["check-failed", None, "check-failed"]
        assert [[c["path"] for c in each["changes"]] for each in results] == [["answer.txt"]] * 3
        assert not (box.project / "answer.txt").exists()
        assert box.cliworker("apply", "claude-1").returncode == 0
        assert (box.project / "answer.txt").read_text() == "42\n"
        conflict = box.cliworker("apply", "codex-1")
        assert (conflict.returncode, "answer.txt" in conflict.stderr) == (1, True)
        assert (box.project / "answer.txt").read_text() == "42\n"
