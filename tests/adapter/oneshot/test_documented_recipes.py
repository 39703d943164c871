"""The one-shot recipes in the manual, on the real programs."""

import json
import re
import tomllib
from pathlib import Path

import pytest

from cliworker.testing import pins
from cliworker.testing.conformance import ended
from cliworker.testing.model import Say, ScriptedModel, Unauthorized
from cliworker.testing.sandbox import Sandbox

pytestmark = pytest.mark.matrix

ROOT = Path(__file__).parents[3]


@pytest.fixture(scope="module")
def model():
    with ScriptedModel() as model:
        model.on("first task", Say("One."))
        model.on("second task", Say("Two."))
        model.on("third task", Unauthorized())
        yield model


@pytest.fixture(scope="module")
def box(tmp_path_factory, model):
    pinned = (pins.path(ROOT / "adapters" / it / "tests/pins.toml", it) for it in ("claude", "pi"))
    path = [folder for folders in pinned for folder in folders]
    page = (ROOT / "doc" / "recipes.md").read_text("utf-8").split("## One-shot CLIs")[1]
    with Sandbox(tmp_path_factory.mktemp("documented"), path) as box:
        recipes = tomllib.loads(re.search(r"```toml\n(.*?)```", page, re.DOTALL)[1])
        box.configure({"ask": False, **recipes})
        point_at(model, box)
        yield box


def point_at(model, box):
    box.env |= {
        "ANTHROPIC_BASE_URL": model.url,
        "ANTHROPIC_API_KEY": "dummy",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "CLAUDE_CODE_MAX_RETRIES": "0",
        "PI_OFFLINE": "1",
    }
    provider = {"baseUrl": model.url, "api": "openai-completions", "apiKey": "dummy"}
    provider["models"] = [{"id": "scripted-model"}]
    file = box.home / ".pi" / "agent" / "models.json"
    file.parent.mkdir(parents=True)
    file.write_text(json.dumps({"providers": {"mock": provider}}))


@pytest.mark.parametrize(
    ("cli", "access"), [("claude-json", "read"), ("pi-lines", "read"), ("pi-text", "full")]
)
def test_it_answers_resumes_and_reports_a_rejected_login(box, model, cli, access):
    options = ("--access", access, "--model", "scripted-model")
    first = ended(box.json("run", cli, *options, "/first task"), "completed")
    second = ended(box.json("followup", first["worker"], "second task"), "completed")
    assert (first["reply"], second["reply"]) == ("One.", "Two.")
    assert second["session"] == first["session"]
    request = model.requests[-1]
    assert ("first task" in request.text, request.model) == (True, "scripted-model")
    assert ("bash" in map(str.lower, request.tools)) == (access == "full")
    ended(box.json("followup", first["worker"], "third task"), "blocked", "needs-login")
