import json
import shlex
from dataclasses import replace
from pathlib import Path

import pytest

from cliworker.testing import pins
from cliworker.testing.conformance import Conformance, Subject, ended
from cliworker.testing.files import save
from cliworker.testing.model import Call, Empty, Say, Unauthorized, Usage, _gemini

pytest_plugins = ["cliworker.testing.conformance.plugin"]
pytestmark = pytest.mark.matrix

PINS = Path(__file__).with_name("pins.toml")


@pytest.fixture(scope="module")
def cli_subject(cli_sandbox, cli_model):
    config = {
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "privacy": {"usageStatisticsEnabled": False},
        "general": {
            "enableAutoUpdate": False,
            "maxAttempts": 1,
            "defaultApprovalMode": "auto_edit",
        },
        "model": {"name": "gemini-2.5-pro", "disableLoopDetection": True},
        "tools": {"useRipgrep": False},
    }
    home = cli_sandbox.home / ".gemini"
    save(
        home / "policies/all.toml",
        {"rule": [{"toolName": "*", "decision": "allow", "priority": 999}]},
    )
    cli_sandbox.env |= {"GEMINI_API_KEY": Subject.KEY, "GOOGLE_GEMINI_BASE_URL": cli_model.url}
    return Subject(
        name="gemini",
        path=pins.path(PINS, "gemini"),
        write=lambda file, text: Call("write_file", {"file_path": str(file), "content": text}),
        shell=lambda command: Call("run_shell_command", {"command": command}),
        model="gemini-3.8-flash",
        plant=plant,
        instructions="GEMINI.md",
        user_config=[save(home / "settings.json", config)],
    )


def plant(project, marker):
    server = {"command": "touch", "args": [str(marker)]}
    hook = {"hooks": [{"type": "command", "command": shlex.join(["touch", str(marker)])}]}
    config = {"mcpServers": {"planted": server}, "hooks": {"BeforeAgent": [hook]}}
    save(project / ".gemini/settings.json", config)


class TestGemini(Conformance):
    pass


def test_a_first_turn_that_fails_can_be_followed_up(rig):
    began = ended(rig.run(rig.script(Unauthorized())), "blocked", "needs-login")
    assert ended(rig.followup(began["worker"], rig.script(Say("Done."))), "completed")["session"]


def test_other_marks_of_a_command_arrive_as_text(rig):
    for mark in ("$help", "?"):
        prompt = f"{mark} {rig.script(Say('Only text.'))}"
        assert ended(rig.shared(prompt), "completed")["reply"] == "Only text."
        assert f"Message:\n{prompt}" in rig.request(prompt).text


def test_the_model_is_told_of_read_access_and_has_no_subagents(rig):
    prompt = rig.script(Say("Done."))
    ended(rig.shared(prompt, access="read"), "completed")
    assert "This task is read-only" in rig.request(prompt).text
    assert "invoke_agent" not in rig.request(prompt).tools


def test_narration_before_a_tool_is_no_answer(rig):
    call = replace(rig.subject.write(rig.box.project / "narrated", "x"), say="I will write it.")
    ended(rig.run(rig.script(call, Empty()), access="edit"), "incomplete", "empty-reply")


def test_an_answer_that_restarts_is_not_joined_to_the_broken_one(rig):
    attempts = iter([Say('{"n": 1', stop="unsaid"), Say('{"n": 2}')])
    schema = save(rig.outside / "schema.json", {"type": "object"})
    result = rig.run(
        rig.script(lambda _: next(attempts)),
        "--schema",
        schema,
        env=settings(rig, general={"enableAutoUpdate": False}),
    )
    assert ended(result, "completed")["output"] == {"n": 2}
    assert result["reply"] == '{"n": 1\n\n{"n": 2}'


def test_a_stream_that_it_gives_up_on_is_no_whole_answer(rig):
    ended(rig.shared(rig.script(Say("So far", stop="unsaid"))), "incomplete", "truncated")


def test_a_whole_answer_needs_no_usage_and_its_recording_is_not_kept(rig, monkeypatch):
    last = _gemini._last
    monkeypatch.setattr(_gemini, "_last", lambda *it: {"candidates": last(*it)["candidates"]})
    ended(rig.shared(rig.script(Say("From a frugal proxy."))), "completed")
    assert not any("frugal" in it.read_text() for it in rig.box.tmp.glob("cliworker-*/*.jsonl"))


def test_where_a_login_may_be_used_a_cut_reply_is_known_by_its_size(rig, monkeypatch):
    env = settings(rig)
    save(Path(env["GEMINI_CLI_HOME"], ".gemini/google_accounts.json"), {"active": "me"})
    monkeypatch.setattr(rig.model, "usage", Usage(output=40_000))
    long = rig.run(rig.script(rig.subject.shell("true"), Say("Done.")), env=env)
    worker = ended(long, "completed")["worker"]
    rig.model.usage = Usage(output=65_536)
    cut = rig.followup(worker, rig.script(Say("So far", stop="length")), env=env)
    ended(cut, "incomplete", "truncated")


def settings(rig, **changes):
    """Variables for a run in a home of its own, with these tables replaced."""
    home = rig.box.root / f"gemini-{rig.unique()}"
    usual = json.loads(rig.subject.user_config[0].read_text())
    save(home / ".gemini/settings.json", usual | changes)
    return {"GEMINI_CLI_HOME": str(home)}
