"""The prompt hook, run by the command that `install` wrote."""

import json
import signal
import sys

import psutil
import pytest


@pytest.fixture
def hook(box):
    box.json("install", "claude")
    hooks = json.loads((box.home / ".claude/skills/cliworker/hooks/hooks.json").read_text())
    [[spec]] = [group["hooks"] for group in hooks["hooks"]["UserPromptSubmit"]]

    def run(prompt, *, raw=None, env=None, **more):
        event = {"hook_event_name": "UserPromptSubmit", "session_id": "s", "cwd": str(box.project)}
        text = raw or json.dumps({**event, "prompt": prompt, **more}, ensure_ascii=False)
        return box.run(spec["command"], *spec["args"], input=text, env=env)

    return run


def added(done):
    assert done.returncode == 0, done.stderr
    return done.stdout and json.loads(done.stdout)["hookSpecificOutput"]["additionalContext"]


def test_only_a_persons_request_routes(hook):
    assert 'cli="fake"' in added(hook("用 fake 检查登录逻辑", env={"LANG": "C", "LC_ALL": "C"}))
    assert added(hook("What is a monad?")) == ""
    assert added(hook("Use fake to fix it", agent_id="helper")) == ""
    assert added(hook("<task-notification>\nUse fake to fix it")) == ""
    assert added(hook("[cliworker] Use fake to fix it")) == ""


def test_it_imports_the_standard_library_only(hook):
    def imported(done):
        names = (line.rpartition("|")[2].strip() for line in done.stderr.splitlines()[1:])
        return {name.partition(".")[0] for name in names}

    timed = {"PYTHONPROFILEIMPORTTIME": "1"}
    idle = imported(hook("Use fake to fix it", env=timed | {"CLIWORKER_WORKER": "1"}))
    busy = imported(hook("Use fake to fix it", env=timed))
    assert busy - idle - sys.stdlib_module_names == {"cliworker"}


def test_inside_a_worker_it_is_silent_and_starts_nothing(box, hook):
    done = hook("Use fake to fix it", env={"CLIWORKER_WORKER": "1"})
    assert (added(done), done.stderr) == ("", "")
    assert not (box.cliworker_home / "state").exists()


@pytest.mark.parametrize("raw", ["{", "[]", '{"hook_event_name": "UserPromptSubmit"}'])
def test_input_that_it_cannot_read_lets_the_prompt_through(hook, raw):
    assert added(hook("", raw=raw)) == ""


@pytest.mark.skipif(not hasattr(signal, "SIGSTOP"), reason="needs SIGSTOP")
def test_a_stuck_service_lets_the_prompt_through(box, hook):
    hook("hello")
    service = psutil.Process(box.json("service", "status")["pid"])
    service.suspend()
    try:
        done = hook("Use fake to fix it")
    finally:
        service.resume()
    assert (added(done), done.stderr) == ("", "")


def test_uninstalling_under_an_open_harness_blocks_no_prompt(box, hook):
    box.json("uninstall", "claude")
    assert hook("hello").returncode != 2
