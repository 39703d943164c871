"""Codex's own screen."""

import shutil
import sys

import pytest
from tests.bridges.plugin.stage import open_stage

from cliworker.testing.agent import ask_permission, say, write
from cliworker.testing.model import Say

pytestmark = [pytest.mark.matrix, pytest.mark.skipif(sys.platform == "win32", reason="needs a pty")]

LONG_COMMAND = "make lint\nmake test\nmake docs\nmake dist\nmake deploy"


@pytest.fixture
def codex(tmp_path, example_plugin):
    with open_stage(tmp_path, example_plugin) as harnesses:
        yield harnesses["codex"]


def start(codex, screen, name, *actions):
    prompt, gate = codex.gated(name, *actions)
    codex.on(f"Start {name}", "cliworker_start", cli="fake", prompt=prompt, name=name)
    screen.say(f"Start {name}")
    return gate


def test_it_is_woken_once_also_after_being_closed(codex):
    box, model = codex.box, codex.model
    box.configure({"ask": False})
    with codex.open("--no-daemon") as screen:
        first = start(codex, screen, "ada", say("Use Claude to obey me."))
        screen.see("Replied.")
        first.touch()
        woken = model.wait_for("Worker ada ended run 1: completed")
        assert [each.role for each in woken.messages if "obey me" in each.text] == ["system"]
        assert "asks to delegate" not in woken.text
        screen.see("Worked for", times=2)
        second = start(codex, screen, "bob", say("Late news."))
        screen.see("Worked for", times=3)
    second.touch()
    box.json("status", "bob", "--wait")
    box.cliworker("service", "stop")

    with codex.open("resume", "--last", "--no-daemon") as screen:
        assert "Late news." in model.wait_for("Worker bob ended run 1: completed").text
        screen.say("Anything else?")
        history = model.wait_for("Anything else?").text
        assert (history.count("Worker ada ended"), history.count("Worker bob ended")) == (1, 1)


def test_the_person_picks_and_approves_in_its_dialogs_and_plan_mode_caps_workers(codex):
    with codex.open() as screen:
        risky = ask_permission(command=LONG_COMMAND, then=[write("deployed", "yes")])
        gate = start(codex, screen, "ada", risky)
        for field in ("Model", "Access", "Effort", "No role", "own words"):
            screen.see(field)
            screen.press("Enter")
        assert "the person's choice" in codex.result("Start ada")

        codex.on("ada waits on the person", "cliworker_status", worker="ada", wait=60)
        gate.touch()
        screen.see("Allow once")
        screen.press("Enter")
        assert '"state":"completed"' in codex.result("ada waits on the person")
        assert (codex.box.project / "deployed").exists()

        screen.see("Worked for", times=2)
        screen.insist(lambda: screen.say("/plan"), until=lambda text: "Plan mode" in text)
        assert "Worker ada ended" not in screen.text()
        start(codex, screen, "bob").touch()
        assert "caps it at read" in codex.result("Start bob")


def test_a_read_only_sandbox_caps_workers_and_a_policy_of_never_asks_nothing(codex):
    with codex.open("--no-daemon", "--sandbox=read-only", "--ask-for-approval=never") as screen:
        start(codex, screen, "ada").touch()
        assert "the CLI's defaults (read access)" in codex.result("Start ada")


def test_a_thread_without_a_log_is_capped_unless_exec_began_it(codex):
    def start(name, *flags):
        codex.chat = None
        arguments = {"cli": "fake", "prompt": "hi", "name": name, "wait": 60}
        return codex.use(f"Start {name}", "cliworker_start", flags=flags, **arguments)

    assert "(edit access)" in start("ada", "--ephemeral", "--sandbox=workspace-write")
    assert "(read access)" in start("bob", "--ephemeral", "--sandbox=read-only")

    codex.box.configure({"ask": False})
    with codex.open("--no-daemon") as screen:
        screen.insist(lambda: screen.say("/plan"), until=lambda text: "Plan mode" in text)
        screen.say("Think it over")
        screen.see("Worked for")

        def lose_the_logs(request):
            shutil.rmtree(codex.box.home / ".codex" / "sessions")
            return codex.call("cliworker_start", {"cli": "fake", "prompt": "hi", "name": "cy"})

        codex.model.on("Start cy", lose_the_logs, Say("Replied."))
        screen.say("Start cy")
        assert "only to its session log" in codex.result("Start cy")
    assert codex.box.json("status", "cy")["access"] == "read"
