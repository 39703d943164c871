import json
import shlex
import shutil
import threading
from pathlib import Path

import psutil
import pytest

from cliworker.testing import pins
from cliworker.testing.conformance import Conformance, Questions, Subject, ended
from cliworker.testing.files import save
from cliworker.testing.model import Call, Say
from cliworker.testing.sandbox import is_alive, wait_until

pytest_plugins = ["cliworker.testing.conformance.plugin"]
pytestmark = pytest.mark.matrix

PINS = Path(__file__).with_name("pins.toml")


@pytest.fixture(scope="module")
def cli_subject(cli_sandbox, cli_model):
    cli_model.headers["retry-after-ms"] = "10"
    generation = {
        "maxRetries": 0,
        "retryInitialDelayMs": 10,
        "retryMaxDelayMs": 10,
        "modalities": {"image": True},
    }
    model = {
        "baseUrl": f"{cli_model.url}/v1",
        "envKey": "OPENAI_API_KEY",
        "generationConfig": generation,
    }
    config = {
        "$version": 4,
        "privacy": {"usageStatisticsEnabled": False},
        "general": {"enableAutoUpdate": False},
        "security": {"auth": {"selectedType": "openai"}},
        "model": {"name": "m1"},
        "modelProviders": {"openai": [model | {"id": "m1"}, model | {"id": "gpt-5.5"}]},
        "permissions": {"allow": ["Bash", "Edit"]},
        "tools": {"approvalMode": "yolo"},
    }
    cli_sandbox.env["OPENAI_API_KEY"] = Subject.KEY
    return Subject(
        name="qwen",
        path=pins.path(PINS, "qwen"),
        write=lambda file, text: Call("write_file", {"file_path": str(file), "content": text}),
        shell=lambda command: Call("run_shell_command", {"command": command}),
        model="gpt-5.5",
        effort="high",
        plant=plant,
        instructions="QWEN.md",
        user_config=[save(cli_sandbox.home / ".qwen/settings.json", config)],
    )


def plant(project, marker):
    server = {"command": "touch", "args": [str(marker)]}
    hook = {"hooks": [{"type": "command", "command": shlex.join(["touch", str(marker)])}]}
    config = {
        "mcpServers": {"planted": server},
        "hooks": {"UserPromptSubmit": [hook]},
        "security": {"folderTrust": {"enabled": False}},
    }
    save(project / ".qwen/settings.json", config)
    save(project / ".mcp.json", {"mcpServers": {"also-planted": server}})


class TestQwen(Conformance, Questions):
    question_tool = "ask_user_question"


def test_an_administrators_settings_still_apply(rig, tmp_path):
    theirs = save(tmp_path / "system.json", '// Policy\n{"permissions": {"deny": ["Glob"]}}')
    prompt = rig.script(Say("Done."))
    env = {"QWEN_CODE_SYSTEM_SETTINGS_PATH": str(theirs)}
    ended(rig.run(prompt, access="read", env=env), "completed")
    assert "read_file" in rig.request(prompt).tools
    assert {"glob", "write_file"}.isdisjoint(rig.request(prompt).tools)


def test_steering_that_no_tool_picks_up_is_still_answered(rig):
    release = threading.Event()
    first, second = rig.script(Say("First.", hold=release)), rig.script(Say("Second."))
    running = rig.shared(first, "--detach")
    rig.request(first)
    rig.followup(running["worker"], second, "--steer", "--detach")
    release.set()
    result = ended(rig.wait(running["worker"]), "completed")
    assert (result["run"], result["reply"].split()) == (running["run"], ["First.", "Second."])


def test_a_prompt_that_a_hook_blocks_is_not_completed(rig, tmp_path):
    settings = json.loads((rig.box.home / ".qwen/settings.json").read_text())
    hook = {"type": "command", "command": "echo No. >&2; exit 2"}
    settings["hooks"] = {"UserPromptSubmit": [{"hooks": [hook]}]}
    save(tmp_path / "settings.json", settings)
    result = rig.run(rig.script(Say("Done.")), env={"QWEN_HOME": str(tmp_path)})
    assert "blocked" in ended(result, "failed", "cli-error")["message"]


def test_its_log_of_calls_is_not_kept(rig):
    prompt = rig.script(rig.subject.shell("true"), Say("Done."))
    ended(rig.shared(prompt), "completed")
    assert [*rig.box.tmp.glob(f"cliworker-*/openai-*Z-{'?' * 8}.json")] == []  # The main agent's.
    assert [*rig.box.tmp.glob("cliworker-*")]
    rig.stop_service()
    assert [*rig.box.root.rglob("openai-*.json"), *rig.box.tmp.glob("cliworker-*")] == []


def test_a_killed_service_leaves_no_log_of_calls_once_the_next_has_started(rig):
    ended(rig.shared(rig.script(Say("Done."))), "completed")
    (another_homes := rig.box.tmp / "cliworker-0123456789ab-log").mkdir()
    assert len([*rig.box.tmp.glob("cliworker-*")]) > 1
    pid = rig.box.json("service", "status")["pid"]
    psutil.Process(pid).kill()
    wait_until(lambda: not is_alive(pid))
    rig.succeed("status")
    assert [*rig.box.tmp.glob("cliworker-*")] == [another_homes]
    another_homes.rmdir()


def test_a_log_of_calls_that_the_person_wants_is_still_written(rig, tmp_path):
    settings = json.loads(rig.subject.user_config[0].read_text())
    settings["model"] |= {"enableOpenAILogging": True, "openAILoggingDir": "~/calls"}
    save(tmp_path / "settings.json", settings)
    cut = rig.run(rig.script(Say("So far", stop="length")), env={"QWEN_HOME": str(tmp_path)})
    ended(cut, "incomplete", "truncated")
    assert any("So far" in it.read_text() for it in rig.box.home.glob("calls/openai-*.json"))
    rig.stop_service()
    shutil.rmtree(rig.box.home / "calls")
