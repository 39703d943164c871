import json
import sys

import pytest
from tests.bridges.plugin.stage import check, folders

from cliworker.testing.sandbox import Sandbox


@pytest.fixture
def box(tmp_path):
    with Sandbox(tmp_path, folders("claude")) as box:
        box.env["CLAUDE_CONFIG_DIR"] = str(box.home / "my settings")
        box.plugin = box.home / "my settings" / "skills" / "cliworker"
        yield box


def stamps(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*") if path.is_file()}


def test_it_adds_one_folder_that_claude_code_accepts_and_takes_only_that_away(box):
    (theirs := box.plugin.with_name("theirs")).mkdir(parents=True)
    (theirs / "SKILL.md").write_text("Mine.")
    before = stamps(box.home)
    assert check(box, "claude")["state"] == "not-installed"

    box.json("install", "claude")
    installed = stamps(box.home)
    box.json("install", "claude")
    assert stamps(box.home) == installed
    server = json.loads((box.plugin / ".mcp.json").read_text())["mcpServers"]["cliworker"]
    assert server["command"] == sys.executable
    assert str(box.cliworker_home / "state") in server["args"]
    assert check(box, "claude")["state"] == "ok"
    elsewhere = {"CLAUDE_CONFIG_DIR": str(box.tmp), "HOME": str(box.tmp)}
    assert box.run("claude", "plugin", "validate", box.plugin, env=elsewhere).returncode == 0

    assert box.json("uninstall", "claude")["removed"]
    assert not box.json("uninstall", "claude")["removed"]
    assert stamps(box.home) == before


def test_a_stale_broken_or_disabled_plugin_is_spotted(box):
    box.json("install", "claude")
    assert check(box, "claude", env={"CLIWORKER_HOME": str(box.tmp)})["state"] == "stale"
    (box.plugin / "launcher.py").write_text("# From an older release.")
    assert check(box, "claude")["state"] == "stale"
    (box.plugin / ".mcp.json").unlink()
    assert check(box, "claude")["state"] == "broken"

    box.json("install", "claude")
    assert box.run("claude", "plugin", "disable", "cliworker@skills-dir").returncode == 0
    assert "claude plugin enable" in check(box, "claude")["message"]


def test_someone_elses_folder_of_that_name_is_left_alone(box):
    box.plugin.mkdir(parents=True)
    (box.plugin / "SKILL.md").write_text("Mine.")
    assert "is not cliworker's" in box.json("install", "claude")["error"]
    assert not box.json("uninstall", "claude")["removed"]
    assert [path.name for path in box.plugin.iterdir()] == ["SKILL.md"]
