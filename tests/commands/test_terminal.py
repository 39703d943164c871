import json
import sys

import pytest

from cliworker.testing import agent
from cliworker.testing.agent import ask_permission, say, script, stall, tool
from cliworker.testing.sandbox import is_alive, wait_until

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX terminal")

ASKS = script(ask_permission(command="pytest -q"))


def finish(child):
    rest = child.read()
    child.close()
    return child.exitstatus, rest


def test_a_run_shows_text_steps_and_elapsed_time_live(box, terminal):
    gate = box.tmp / "gate"
    child = terminal(
        "run",
        "fake",
        script(say("Looking."), tool("ls -l"), agent.wait_for_file(gate), say("Done.")),
    )
    for expected in ("Looking.", "ls -l", r"fake-1 running · \d"):
        child.expect(expected)
    gate.touch()
    code, rest = finish(child)
    assert (code, rest.count("Done."), "fake-1 run 1: completed" in rest) == (0, 1, True)


@pytest.mark.parametrize("options", [[], ["--json"]])
def test_an_approval_is_asked_in_place(terminal, options):
    child = terminal("run", "fake", ASKS, *options)
    child.expect("pytest -q")
    child.expect("Allow it")
    child.sendline("")
    child.expect("Allow it")
    child.sendline("1")
    code, rest = finish(child)
    assert (code, "allow_once" in rest) == (0, True)


def test_an_approval_answered_elsewhere_goes_away(box, terminal):
    child = terminal("run", "fake", ASKS)
    child.expect("Allow it")
    assert box.cliworker("deny", "fake-1").returncode == 0
    code, rest = finish(child)
    assert (code, "settled elsewhere" in rest, "Denied (by you)" in rest) == (0, True, True)


def test_a_detached_run_waits_and_only_a_terminal_approves(box, terminal):
    assert finish(terminal("run", "fake", ASKS, "--detach"))[0] == 0
    wait_until(lambda: box.json("status", "fake-1")["state"] == "waiting")
    assert box.cliworker("approve", "fake-1").returncode == 2
    assert finish(terminal("approve", "fake-1", "--always"))[0] == 0
    assert box.json("status", "fake-1", "--wait")["reply"] == "allow_once"
    assert box.json("config", "get", "--project", "allow") == ["pytest"]


def test_ctrl_c_stops_the_worker(box, terminal):
    pid = box.tmp / "pid"
    child = terminal("run", "fake", script(agent.write_pid(pid), say("Working."), stall()))
    child.expect("Working.")
    child.sendintr()
    code, rest = finish(child)
    assert (code, "stopped" in rest, is_alive(int(pid.read_text()))) == (1, True, False)


def test_a_workers_control_codes_never_reach_the_terminal(terminal):
    text = "a\x1b]0;title\x07\x1b[31mb\x9b2Jc\u202ed"
    _, shown = finish(
        terminal("run", "fake", script(say(text), tool(text)), NO_COLOR="1", TERM="dumb")
    )
    assert "ab2Jcd" in shown
    assert not set(shown) & set("\x1b\x07\x9b\u202e")


def test_trust_needs_a_terminal(box, terminal):
    whole_table = ["config", "set", "project", f"{{'{box.project}' = {{trusted = true}}}}"]
    for command in (["trust"], ["config", "set", "--project", "trusted", "true"], whole_table):
        assert box.cliworker(*command).returncode == 2
    code, shown = finish(terminal("trust", "--json"))
    assert (code, json.loads(shown)["trusted"]) == (0, True)
    assert box.json("trust", "--revoke")["trusted"] is False


def test_a_long_message_breaks_between_words_only_in_a_terminal(box, terminal):
    box.cliworker("run", "fake", "hi")
    piped = box.cliworker("apply", "fake-1").stderr
    _, shown = finish(terminal("apply", "fake-1", NO_COLOR="1"))
    assert len(piped) > 80
    assert piped.count("\n") == 1
    assert shown.split() == piped.split()
    assert max(map(len, shown.splitlines())) <= 80
    assert "`cliworker undo fake-1`" in shown


def test_what_is_approved_or_copied_keeps_its_lines(box, terminal):
    command = "echo" + "  word" * 30
    child = terminal("run", "fake", script(ask_permission(command=command)))
    child.expect_exact(f"│ {command}")
    box.cliworker("role", "add", "wordy", command)
    assert command in finish(terminal("role", "show", "wordy"))[1]


def test_a_person_who_says_no_is_not_given_a_models_instructions(box, terminal):
    box.configure({"cli": {"wild": {"protocol": "acp", "command": agent.command()}}})
    child = terminal("run", "wild", "hi")
    child.expect("Do you agree")
    child.sendline("no")
    code, rest = finish(child)
    assert (code, "You said no" in rest, "retry" in rest) == (2, True, False)
