import argparse
import json
import shlex
import subprocess
import sys

import pytest

from cliworker.commands.elsewhere import take_host
from cliworker.commands.main import full_parser
from cliworker.testing import agent
from cliworker.testing.agent import report, say, script


def test_exit_codes_tell_completed_from_ended_from_refused(box):
    done = box.cliworker("run", "fake", "hello", "--name", "mine")
    assert (done.returncode, done.stdout) == (0, "echo: hello\n")
    assert box.cliworker("run", "fake", script(agent.ask_permission(command="ls"))).returncode == 1
    assert box.cliworker("status", "fake-1").returncode == 1
    assert box.cliworker("run", "fake", script(), "--detach").returncode == 0
    for arguments, hint in [
        (["run", "faek", "hi"], "Did you mean fake?"),
        (["run", "fake", "hi", "--name", "mine"], "is taken"),
        (["followup", "mien", "hi"], "Did you mean mine?"),
        (["status", "--run", "1"], "Name the worker"),
        (["stauts"], "Did you mean status?"),
    ]:
        refused = box.cliworker(*arguments)
        assert (refused.returncode, hint in refused.stderr) == (2, True)


@pytest.mark.parametrize("words", ["config --json path", "config path --json", "lane --json list"])
def test_json_may_stand_before_or_after_an_action(words):
    assert full_parser().parse_args(words.split()).json


def test_a_prompt_comes_from_standard_input_as_people_save_it(box):
    def send(data):
        command = [sys.executable, "-m", "cliworker", "run", "fake", "-"]
        environment = {**box.env, "LANG": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
        return subprocess.run(
            command, input=data, cwd=box.project, env=environment, capture_output=True
        )

    assert send("你好\r\n-x".encode("utf-8-sig")).stdout.decode() == "echo: 你好\n-x\n"
    for data, cause in [
        ("hello".encode("utf-16"), b"line 1: this is not UTF-8"),
        ("hello".encode("utf-16-le"), b"NUL"),
        (b"", b"empty"),
        (b"x" * 1_000_001, b"1,000,000"),
    ]:
        refused = send(data)
        assert (refused.returncode, cause in refused.stderr) == (2, True)


def test_a_worker_belongs_to_the_work_tree_and_works_where_it_was_started(box):
    (folder := box.project / "sub folder").mkdir()
    box.json("run", "fake", "hello", cwd=folder)
    assert json.loads(box.json("followup", "fake-1", script(report("cwd")))["reply"]) == {
        "cwd": str(folder)
    }
    assert box.json("status", cwd=box.tmp) == []
    assert [each["run"] for each in box.json("status", "--all", cwd=box.tmp)] == [2]


def test_log_prints_one_event_a_line_and_raw_adds_the_rest(box):
    actions = [agent.thought("Hmm."), agent.raw(b"a banner\n"), agent.sleep(0.3), say("Done.")]
    box.json("run", "fake", script(*actions), "--detach")
    followed = box.cliworker("log", "fake-1", "--follow", "--json").stdout.splitlines()
    assert [json.loads(line)["kind"] for line in followed] == [
        "prompt",
        "thought",
        "noise",
        "text",
        "end",
    ]
    plain, raw = (
        set(box.cliworker("log", "fake-1", *x).stdout.splitlines()) for x in ([], ["--raw"])
    )
    assert raw - plain == {"Hmm.", "a banner"}


def test_a_command_with_a_harnesss_markers_counts_as_the_model(box):
    model = {"env": {"CLAUDECODE": "1", "CLAUDE_CODE_SESSION_ID": "s1"}}
    box.json("run", "fake", "hello", "--name", "persons")
    assert box.json("run", "fake", "hello", **model)["state"] == "completed"
    assert [each["worker"] for each in box.json("status", **model)] == ["fake-1"]
    for arguments in (
        ["run", "fake", "hi", "--access", "full"],
        ["run", "fake", "hi", "--check", "true"],
        ["followup", "persons", "hi"],
        ["config", "set", "cli.fake.default_access", "full"],
        ["trust"],
        ["deny", "fake-1"],
    ):
        assert box.cliworker(*arguments, **model).returncode == 2


def test_status_imports_only_the_standard_library(box):
    box.json("run", "fake", "hello")
    traced = box.run(sys.executable, "-X", "importtime", "-m", "cliworker", "status", "fake-1")
    imported = {
        line.rpartition("|")[2].strip().partition(".")[0] for line in traced.stderr.splitlines()
    }
    assert "cliworker" in imported
    assert not imported & {
        "anyio",
        "asyncio",
        "pluggy",
        "psutil",
        "pydantic",
        "rich",
        "pathlib",
    } - _at_start(box)


def _at_start(box):
    return set(box.run(sys.executable, "-c", "import sys; print(*sys.modules)").stdout.split())


def command_lines(parser):
    """The words that name each command, and each of its actions."""
    for group in parser._actions:
        if isinstance(group, argparse._SubParsersAction):
            for name, command in group.choices.items():
                yield name
                yield from (f"{name} {action}" for action in command_lines(command))


@pytest.mark.parametrize("name", [*command_lines(full_parser())])
def test_each_commands_help_has_an_example_that_parses(name, capsys):
    parser = full_parser()
    with pytest.raises(SystemExit):
        parser.parse_args([*name.split(), "--help"])
    example = capsys.readouterr().out.rpartition("example:")[2]
    _, words = take_host(shlex.split(example)[1:])
    assert parser.parse_args(words).handler
    assert set(name.split()[1:]) <= set(words)


def test_service_alone_shows_its_status(box):
    assert box.json("service") == box.json("service", "status")


def test_an_unknown_config_key_says_where_the_keys_are_listed(box):
    assert "doc/configuration.md" in box.json("config", "set", "zzz", "1")["error"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs bash")
def test_bash_completes_commands_and_flags(box):
    complete = (
        'COMP_WORDS=(cliworker {}); COMP_CWORD={}; _shtab_cliworker; echo "${{COMPREPLY[@]}}"'
    )
    lines = [
        box.cliworker("completion", "bash").stdout,
        complete.format("fol", 1),
        complete.format("run --iso", 2),
    ]
    assert box.run("bash", input="\n".join(lines)).stdout.split() == ["followup", "--isolate"]


def test_the_demo_fixes_the_bug_with_a_real_codex_and_leaves_nothing(box):
    before = set(box.root.rglob("*"))
    done = box.cliworker("demo")
    assert done.returncode == 0, done.stdout + done.stderr
    assert "scripted" in done.stdout
    assert "FAILED" in done.stdout
    assert "+    return USERS.get(email.lower()) == password" in done.stdout
    assert done.stderr.count("Check passed") == 2
    assert set(box.root.rglob("*")) == before
