"""`doctor`, `models`, `login` and `logout`, on real Codex and real Claude Code."""

import subprocess
import sys
import threading
from pathlib import Path

import pytest

from cliworker.core.known_clis import KNOWN
from cliworker.testing import agent, pins
from cliworker.testing.model import Hang, Say, ScriptedModel
from cliworker.testing.sandbox import Sandbox

ADAPTERS = Path(__file__).parents[2] / "adapters"
KEY = "sk-dummy-0123456789"


@pytest.fixture
def model():
    with ScriptedModel() as model:
        yield model


@pytest.fixture
def box(tmp_path, model):
    path = [
        each
        for cli in ("codex", "claude")
        for each in pins.path(ADAPTERS / cli / "tests/pins.toml", cli)
    ]
    with Sandbox(tmp_path, path) as box:
        box.env |= {
            "ANTHROPIC_BASE_URL": model.url,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }
        yield box


def health(box, *arguments):
    return {each["cli"]: each for each in box.json("doctor", *arguments)["clis"]}


def test_doctor_lists_all_sixteen_with_a_next_step_and_no_key(box):
    box.env["ANTHROPIC_API_KEY"] = KEY
    box.configure({"cli": {"pi": {"enabled": False}, "kimi": {"command": [str(box.tmp / "gone")]}}})
    found = health(box)
    assert list(found) == list(KNOWN)
    assert len(found) == 16
    claude = found["claude"]
    assert (claude["state"], claude["version"], claude["tested"], claude["auth"]) == (
        "ready",
        "2.1.358",
        True,
        "api-key",
    )
    for cli, state, step in [
        ("codex", "needs-login", "cliworker login codex"),
        ("gemini", "cli-missing", "@google/gemini-cli"),
        ("kimi", "cli-missing", "cli.kimi.command"),
        ("pi", "disabled", "cliworker config enable pi"),
    ]:
        assert (found[cli]["state"], step in found[cli]["message"]) == (state, True)
    assert found["gemini"]["logged_in"] is None
    assert [cli for cli in found if found[cli]["verified"] is False] == [
        "antigravity",
        "zcode",
        "cursor",
    ]
    shown = box.cliworker("doctor").stdout
    assert KEY not in shown + str(found)
    assert [
        line for line in shown.splitlines()[:-1] if len(line) > 80 and " " in line.strip()
    ] == []


def test_an_untested_version_is_reported_not_refused(box):
    newer = "import sys; print('9.9.9' if '--version' in sys.argv else '{}')"
    box.configure({"cli": {"claude": {"command": [sys.executable, "-c", newer]}}})
    claude = health(box, "claude")["claude"]
    assert (claude["version"], claude["tested"], "untested" in claude["message"]) == (
        "9.9.9",
        False,
        True,
    )


def test_live_asks_first_then_proves_a_turn_and_a_resume(box, model):
    box.env["ANTHROPIC_API_KEY"] = KEY
    assert box.cliworker("doctor", "claude", "--live").returncode == 2
    assert model.requests == []
    assert health(box, "claude", "--live", "--yes")["claude"]["live"]["passed"] is False
    model.on("that word", lambda request: Say(request.text.partition("Remember the word")[2][:12]))
    assert health(box, "claude", "--live", "--yes")["claude"]["live"]["passed"] is True
    assert box.json("status", "--all") == []


def test_models_are_cached_until_refreshed(box):
    starts = box.tmp / "starts"
    counting = agent.command(on_start=[agent.shell(f"echo >> {starts}")])
    box.configure({"cli": {"fake": {"protocol": "acp", "command": counting}}})
    catalogs = [box.json("models", "fake", *flags) for flags in ([], [], ["--refresh"])]
    assert len(starts.read_text().splitlines()) == 2
    assert [(m["id"], m["default"]) for m in catalogs[0]["models"]] == [
        ("small", True),
        ("large", False),
    ]
    assert "CLI's own list" in box.cliworker("models", "codex").stdout


def test_logout_waits_for_idle_workers_and_runs_the_clis_own_flow(box, model):
    (box.home / ".codex").mkdir()
    (box.home / ".codex" / "config.toml").write_text(
        f'openai_base_url = "{model.url}/v1"\nanalytics.enabled = false\n'
        "features = { plugins = false, apps = false }\n"
    )
    assert box.run("codex", "login", "--with-api-key", input=KEY).returncode == 0
    assert health(box, "codex")["codex"]["auth"] == "api-key"
    model.on("hello", Hang(release := threading.Event(), Say("Done.")))
    box.json("run", "codex", "hello", "--detach")
    model.wait_for("hello")
    command = [sys.executable, "-m", "cliworker", "logout", "codex"]
    with subprocess.Popen(
        command, env=box.env, cwd=box.project, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE
    ) as logout:
        assert b"Waiting for codex-1" in logout.stderr.readline()
        assert "during its logout" in box.cliworker("run", "codex", "hello").stderr
        release.set()
        logout.communicate()
    assert (logout.returncode, box.json("status", "codex-1")["state"]) == (0, "completed")
    assert health(box, "codex")["codex"]["state"] == "needs-login"
