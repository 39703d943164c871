"""The makers' own clients are the judges of each wire format."""

import json
from pathlib import Path

import pytest

from cliworker.testing import pins
from cliworker.testing.codex import configure_codex
from cliworker.testing.model import Call, Say, ScriptedModel, Unauthorized, UsageLimit
from cliworker.testing.sandbox import Sandbox

ADAPTERS = Path(__file__).parents[2] / "adapters"


@pytest.fixture
def model():
    with ScriptedModel() as model:
        yield model


def sandbox_for(cli, root):
    return Sandbox(root, pins.path(ADAPTERS / cli / "tests" / "pins.toml", cli))


def save(file, text):
    file.parent.mkdir(parents=True)
    file.write_text(text)


def events(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def codex(root, model, *args):
    box = sandbox_for("codex", root)
    no_retries = {"request_max_retries": 0, "stream_max_retries": 0}
    configure_codex(
        box.home, model.url, provider=no_retries, model=None, model_reasoning_effort="high"
    )
    return events(box.run("codex", "exec", "--json", "-s", "danger-full-access", *args, "fix it"))


def claude(root, model):
    env = {
        "ANTHROPIC_BASE_URL": model.url,
        "CLAUDE_CODE_OAUTH_TOKEN": "dummy",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "CLAUDE_CODE_MAX_RETRIES": "0",
    }
    args = ["--output-format=stream-json", "--verbose", "--permission-mode=acceptEdits"]
    box = sandbox_for("claude", root)
    return events(box.run("claude", "-p", "--effort=high", *args, input="fix it", env=env))


@pytest.mark.parametrize("choice", [[], ["-m", "gpt-5.5"]], ids=["default", "gpt-5.5"])
def test_codex_follows_a_script(tmp_path, model, choice):
    patch = "*** Begin Patch\n*** Add File: a.txt\n+patched\n*** End Patch\n"
    commands = [Call("exec_command", {"cmd": f"echo {word}"}) for word in ("one", "two")]
    model.on("fix it", commands, Call("apply_patch", patch), Say("Fixed.", thinking="Easy."))
    *_, answer, end = codex(tmp_path, model, *choice)
    assert (answer["item"]["text"], end["usage"]["input_tokens"]) == ("Fixed.", 300)
    assert (tmp_path / "project" / "a.txt").read_text() == "patched\n"
    assert "two" in model.requests[-1].tool_results[1]
    assert model.requests[-1].effort == "high"


@pytest.mark.parametrize(
    ("step", "words"), [(Unauthorized(), "401"), (UsageLimit(), "usage limit")]
)
def test_codex_understands_failures(tmp_path, model, step, words):
    model.on("fix it", step)
    assert words in codex(tmp_path, model)[-1]["error"]["message"]


def test_claude_follows_a_script(tmp_path, model):
    file = tmp_path / "project" / "a.txt"
    commands = [Call("Bash", {"command": f"echo {word}"}) for word in ("one", "two")]
    write = Call("Write", {"file_path": str(file), "content": "written"}, say="Writing.")
    model.on("fix it", commands, write, Say("Fixed.", thinking="Easy."))
    result = claude(tmp_path, model)[-1]
    assert (result["result"], result["usage"]["input_tokens"]) == ("Fixed.", 300)
    assert file.read_text() == "written"
    assert any("two" in output for output in model.requests[-1].tool_results)
    assert model.requests[-1].effort == "high"


def test_claude_understands_a_usage_limit(tmp_path, model):
    model.on("fix it", limit := UsageLimit())
    reports = [it["rate_limit_info"] for it in claude(tmp_path, model) if "rate_limit_info" in it]
    assert (reports[-1]["status"], reports[-1]["resetsAt"]) == ("rejected", limit.resets_at)


@pytest.mark.matrix
def test_gemini_follows_a_script(tmp_path, model):
    box = sandbox_for("gemini", tmp_path)
    settings = {
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "privacy": {"usageStatisticsEnabled": False},
        "general": {"enableAutoUpdate": False},
    }
    save(box.home / ".gemini" / "settings.json", json.dumps(settings))
    box.env |= {"GEMINI_API_KEY": "dummy", "GOOGLE_GEMINI_BASE_URL": model.url}
    model.on("fix it", Call("write_file", {"file_path": "a.txt", "content": "x"}), Say("Fixed."))
    done = box.run("gemini", "--skip-trust", "--yolo", "-m", "m1", "-p", "fix it")
    assert done.stdout.strip() == "Fixed.", done.stderr
    assert (box.project / "a.txt").read_text() == "x"
    assert model.requests[-1].model == "m1"


@pytest.mark.matrix
@pytest.mark.parametrize("api", ["openai-completions", "openai-responses"])
def test_pi_follows_a_script(tmp_path, model, api):
    box = sandbox_for("pi", tmp_path)
    mock = {"baseUrl": f"{model.url}/v1", "api": api, "apiKey": "dummy", "models": [{"id": "m1"}]}
    save(box.home / ".pi" / "agent" / "models.json", json.dumps({"providers": {"mock": mock}}))
    writes = [Call("write", {"path": name, "content": "x"}) for name in ("a.txt", "b.txt")]
    model.on("fix it", writes, Say("Fixed.", thinking="Easy."))
    done = box.run("pi", "--model", "mock/m1", "-p", "fix it", env={"PI_OFFLINE": "1"})
    assert done.stdout.strip() == "Fixed.", done.stderr
    assert (box.project / "b.txt").read_text() == "x"
