import subprocess
import sys
import tomllib

import pytest

from cliworker.testing.sandbox import Sandbox, is_alive, wait_until


def test_programs_see_only_the_sandbox(tmp_path, monkeypatch):
    monkeypatch.setenv("SECRET", "dummy")
    box = Sandbox(tmp_path)
    code = "import os, pathlib; print(os.getenv('SECRET'), pathlib.Path.home(), os.getcwd())"
    assert box.run(sys.executable, "-c", code).stdout == f"None {box.home} {box.project}\n"


def test_the_project_is_a_clean_repository_with_one_commit(tmp_path):
    box = Sandbox(tmp_path)
    assert (box.git("status", "--short"), box.git("log", "--format=%s")) == ("", "Start\n")


def test_settings_are_merged_table_by_table(tmp_path):
    box = Sandbox(tmp_path)
    box.configure({"cli": {"a": {"command": ["a"]}}})
    box.configure({"ask": False, "cli": {"a": {"enabled": True}, "b": {"command": ["b"]}}})
    assert tomllib.loads((box.cliworker_home / "config.toml").read_text()) == {
        "ask": False,
        "cli": {"a": {"command": ["a"], "enabled": True}, "b": {"command": ["b"]}},
    }


def test_a_process_is_dead_before_it_is_reaped():
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as process:
        assert is_alive(process.pid)
        process.kill()
        wait_until(lambda: not is_alive(process.pid))


def test_waiting_gives_the_value_or_times_out():
    assert wait_until(lambda: "ready") == "ready"
    with pytest.raises(TimeoutError):
        wait_until(lambda: None, timeout=0)
