"""The recipes in the manual, as they are printed there, on the real agents."""

import re
import tomllib
from pathlib import Path

import pytest

from cliworker.testing import pins
from cliworker.testing.codex import configure_codex
from cliworker.testing.conformance import ended
from cliworker.testing.model import Call, Say, ScriptedModel
from cliworker.testing.sandbox import Sandbox

pytestmark = pytest.mark.matrix

PINS = Path(__file__).with_name("pins.toml")
PAGE = Path(__file__).parents[3] / "doc" / "clis" / "acp-agents.md"


def recipe(name):
    blocks = re.findall(r"```toml\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL)
    [block] = (block for block in blocks if f"[cli.{name}]" in block)
    return tomllib.loads(block)


def codex(box, model):
    configure_codex(box.home, model.url, provider={"env_key": "SCRIPTED_KEY"})
    box.env["SCRIPTED_KEY"] = "dummy"
    patch = "*** Begin Patch\n*** Add File: {}\n+x\n*** End Patch\n"
    return lambda file: Call("apply_patch", patch.format(file))


def claude(box, model):
    box.env |= {
        "ANTHROPIC_BASE_URL": model.url,
        "ANTHROPIC_API_KEY": "dummy",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    }
    return lambda file: Call("Write", {"file_path": str(file), "content": "x"})


@pytest.mark.parametrize(("name", "set_up"), [("codex-acp", codex), ("claude-acp", claude)])
def test_a_recipe_edits_resumes_and_holds_its_level(tmp_path, name, set_up):
    with ScriptedModel() as model, Sandbox(tmp_path, pins.path(PINS, name)) as box:
        box.configure({"ask": False, **recipe(name)})
        write = set_up(box, model)
        model.on("Write inside", write(box.project / "inside.txt"), Say("Done."))
        model.on("Write outside", write(box.root / "outside.txt"), Say("Done."))

        began = ended(box.json("run", name, "Write inside"), "completed")
        assert (began["access"], began["reply"]) == ("edit", "Done.")
        assert [change["path"] for change in began["changes"]] == ["inside.txt"]

        box.cliworker("service", "stop", "--force")
        resumed = ended(
            box.json("followup", began["worker"], "Write outside"), "incomplete", "denied"
        )
        assert resumed["session"] == began["session"]
        assert "Write inside" in model.wait_for("Write outside").text
        assert not (box.root / "outside.txt").exists()
