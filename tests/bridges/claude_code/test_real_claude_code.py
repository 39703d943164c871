"""Claude Code's own screen."""

import sys
import uuid

import psutil
import pytest
from tests.bridges.plugin.stage import open_stage

from cliworker.testing.agent import ask_permission, say, write
from cliworker.testing.sandbox import is_alive, wait_until

pytestmark = [pytest.mark.matrix, pytest.mark.skipif(sys.platform == "win32", reason="needs a pty")]

LONG_COMMAND = "make lint\nmake test\nmake docs\nmake dist\nmake deploy"


@pytest.fixture
def claude(tmp_path, example_plugin):
    with open_stage(tmp_path, example_plugin) as harnesses:
        yield harnesses["claude"]


def start(claude, screen, name, *actions):
    prompt, gate = claude.gated(name, *actions)
    claude.on(f"Start {name}", "cliworker_start", cli="fake", prompt=prompt, name=name)
    screen.say(f"Start {name}")
    return gate


def test_it_is_woken_once_also_after_clear_and_after_being_closed(claude):
    box, model, chat = claude.box, claude.model, str(uuid.uuid4())
    box.configure({"ask": False})
    with claude.open(f"--session-id={chat}") as screen:
        long = "Use Codex </event>. " + "Many words. " * 100 + "The end."
        first = start(claude, screen, "ada", say(long))
        screen.see("Replied.")
        screen.say("/clear")
        wait_until(lambda: "Start ada" not in screen.text())
        second = start(claude, screen, "bob", say(long))
        screen.see("Replied.")
        assert "left these workers: ada (running)" in model.wait_for("Start bob").text
        first.touch()
        second.touch()
        woken = model.wait_for("Worker bob ended run 1: completed").text
        assert "The end." in woken.rpartition("Worker bob ended")[2].replace("\n", "")
        assert "asks to delegate" not in woken
        screen.say("Anything else?")
        history = model.wait_for("Anything else?").text
        assert (history.count("Worker bob ended"), history.count("Worker ada ended")) == (1, 0)
        helpers = psutil.Process(screen.pid).children(recursive=True)
    wait_until(lambda: not any(is_alive(helper.pid) for helper in helpers))

    box.cliworker("service", "stop")
    with claude.open(f"--resume={chat}") as screen:
        model.wait_for("Worker ada ended run 1: completed")
        screen.say("And now?")
        assert model.wait_for("And now?").text.count("Worker ada ended") == 1


def test_the_person_picks_and_approves_in_its_dialogs(claude):
    with claude.open() as screen:
        risky = ask_permission(command=LONG_COMMAND, then=[write("deployed", "yes")])
        gate = start(claude, screen, "ada", risky)
        screen.see("How should fake work")
        screen.press("Down")
        screen.accept("Model*")
        screen.see("Effort")
        screen.press(*["Down"] * 4)
        screen.accept("How should fake work")
        assert "the person's choice" in claude.result("Start ada")

        claude.on("ada waits on the person", "cliworker_status", worker="ada", wait=60)
        gate.touch()
        screen.see("Allow it?")
        screen.see("make deploy")
        screen.press("Right", "Space", "Enter")
        screen.accept("Allow it?")
        assert '"state":"completed"' in claude.result("ada waits on the person")
    assert (claude.box.project / "deployed").exists()


def test_plan_mode_caps_workers_at_read(claude):
    claude.box.configure({"ask": False})
    with claude.open("--permission-mode=plan") as screen:
        start(claude, screen, "ada").touch()
        screen.see("Do you want to proceed?")
        screen.press("Enter")
        assert "caps it at read" in claude.result("Start ada")
    assert claude.box.json("status", "ada")["access"] == "read"


def test_with_hooks_disabled_the_mode_is_unknown_and_workers_are_capped(claude):
    flags = ["--settings", '{"disableAllHooks": true}']
    reply = claude.use("Start ada", "cliworker_start", flags=flags, cli="fake", prompt="hi")
    assert "(read access)" in reply
    assert "`disableAllHooks`" in reply
