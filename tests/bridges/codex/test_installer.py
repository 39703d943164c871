import json
import sys

import pytest
from tests.bridges.plugin.stage import check, folders

from cliworker.testing.sandbox import Sandbox

THEIRS = """\
# Mine.
model = "gpt-5.5" # The fast one.

[model_providers.mine]
name = "我的"
base_url = "http://127.0.0.1:9/v1"
env_key = "MY_TOKEN"

[hooks.state."other"]
enabled = false
"""


@pytest.fixture
def box(tmp_path):
    with Sandbox(tmp_path, folders("codex")) as box:
        box.codex = box.home / "my codex"
        box.config = box.codex / "config.toml"
        box.env["CODEX_HOME"] = str(box.codex)
        box.codex.mkdir()
        yield box


def words(path):
    return [line for line in path.read_text("utf-8-sig").splitlines() if line]


@pytest.mark.skipif(sys.platform == "win32", reason="symlinks need a privilege")
@pytest.mark.parametrize(
    "saved", [THEIRS, "\ufeff" + THEIRS.replace("\n", "\r\n")], ids=["lf", "bom"]
)
def test_it_merges_into_the_config_and_takes_only_its_own_out(box, saved):
    (dotfile := box.home / "dotfile.toml").write_bytes(saved.encode())
    box.config.symlink_to(dotfile)
    before = words(dotfile)

    assert "marked as trusted" in box.json("install", "codex")["message"]
    installed = words(dotfile)
    box.json("install", "codex")
    assert words(dotfile) == installed
    assert set(before) < set(installed)
    assert check(box, "codex")["state"] == "ok"
    [cached] = box.codex.glob("plugins/cache/*/*/*/.mcp.json")
    server = json.loads(cached.read_text())["mcpServers"]["cliworker"]
    assert {"MY_TOKEN", "ANTHROPIC_API_KEY", "SSL_CERT_FILE"} < set(server["env_vars"])

    assert box.json("uninstall", "codex", env={"PATH": ""})["removed"]
    assert not box.json("uninstall", "codex")["removed"]
    assert (words(dotfile), box.config.is_symlink()) == (before, True)
    assert list(box.codex.rglob("*cliworker*")) == []


def test_a_change_reaches_codexs_copy_and_the_persons_own_grace_stays(box):
    box.config.write_text("mcp_optional_startup_grace_ms = 0\n")
    box.json("install", "codex")
    box.config.write_text(box.config.read_text() + THEIRS.split("\n\n")[1], "utf-8")
    assert check(box, "codex")["state"] == "stale"
    box.json("install", "codex")
    assert "MY_TOKEN" in next(box.codex.glob("plugins/cache/*/*/*/.mcp.json")).read_text()

    box.run("codex", "plugin", "remove", "cliworker@cliworker")
    assert check(box, "codex")["state"] == "broken"
    box.json("uninstall", "codex")
    assert words(box.config)[0] == "mcp_optional_startup_grace_ms = 0"


@pytest.mark.parametrize(
    ("config", "env", "advice"),
    [
        ("model = ", {}, "is not valid TOML"),
        ("features = 1", {}, "is not a table"),
        ("[features]\nplugins = false", {}, "codex features enable plugins"),
        ("", {"PATH": ""}, "Install Codex"),
    ],
)
def test_what_stands_in_the_way_is_named_and_nothing_changes(box, config, env, advice):
    box.config.write_text(config)
    assert advice in box.json("install", "codex", env=env)["error"]
    assert (list(box.codex.iterdir()), box.config.read_text()) == ([box.config], config)
