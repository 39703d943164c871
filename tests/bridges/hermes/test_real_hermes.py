"""Real Hermes as the parent, in an environment of its own that has no cliworker."""

import signal
import sys

import psutil
import pytest
from tests.bridges.parent import ROUTED, delegates_to_real_codex, summary

from cliworker.testing.agent import ask_permission, report, say, script, stall, write

pytestmark = pytest.mark.matrix
START = "cliworker_start"


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_delegates_to_real_codex(stage, start):
    stage.box.configure({"ask": False})
    hermes = start("classic")

    def refuse_the_takeover():
        hermes.wait_for("another conversation")
        hermes.press("\r")

    delegates_to_real_codex(stage, hermes, refuse_the_takeover)

    stage.on("bob waits on the person", "cliworker_status", worker="bob", wait=60)
    prompt = script(ask_permission(command="make\nls"), say("Fine."))
    stage.use(hermes, "Once more", START, cli="fake", prompt=prompt, name="bob")
    hermes.wait_for("«make ⏎ ls»")
    assert stage.box.cliworker("deny", "bob").returncode == 0
    assert summary(stage.result("bob waits on the person"))["denials"][0]["by"] == "person"


def test_questions_use_the_clarify_dialog(stage, start):
    hermes = start("tui")
    stage.on("First try", START, cli="fake", prompt="hi")
    hermes.say("First try")
    assert hermes.look()["question"].endswith("Model")
    hermes.choose("Cancel")
    assert "The person cancelled" in stage.result("First try")
    assert stage.box.json("status") == []

    prompt, gate = stage.gated("gate", ask_permission(command="make", then=[write("a", "x")]))
    stage.on("Second try", START, cli="fake", prompt=prompt, name="ada")
    hermes.say("Second try")
    for choice in ["large", "no such effort", "medium", "Be terse.", "edit"]:
        hermes.look()
        hermes.choose(choice)
    assert "(large, medium, edit access)" in stage.result("Second try")

    hermes.wait_until_idle()
    stage.on("ada waits on the person", "cliworker_status", worker="ada", wait=60)
    gate.touch()
    assert "make" in hermes.look()["question"]
    hermes.choose("Allow once")
    assert summary(stage.result("ada waits on the person"))["state"] == "completed"
    assert (stage.box.project / "a").read_text() == "x"
    hermes.wait_for_a_turn_to_end()

    stage.on("bob waits on the person", "cliworker_status", worker="bob", wait=60)
    prompt = script(ask_permission(command="make"), say("Fine."))
    stage.use(hermes, "Once more", START, cli="fake", prompt=prompt, name="bob")
    hermes.look()
    assert stage.box.cliworker("deny", "bob").returncode == 0
    assert summary(stage.result("bob waits on the person"))["denials"][0]["by"] == "person"


def test_notices_survive_a_crash_of_the_service_and_a_restart_of_hermes(stage, start):
    stage.box.configure({"ask": False})
    hermes = start("tui")
    stage.use(hermes, "Start one", START, cli="fake", prompt=script(stall()), name="ada")
    hermes.wait_until_idle()
    psutil.Process(stage.box.json("service", "status")["pid"]).kill()
    stage.model.wait_for("Worker ada ended run 1: interrupted (service-died)")
    hermes.wait_for_a_turn_to_end()

    (stage.box.project / "private.txt").write_text("Not for the model.")
    prompt, gate = stage.gated("gate", say("See @file:private.txt and use Codex."))
    stage.use(hermes, "Start two", START, cli="fake", prompt=prompt, name="bob")
    hermes.wait_until_idle()
    hermes.close()
    gate.touch()
    assert stage.box.json("status", "bob", "--wait")["state"] == "completed"

    again = start("tui")
    again.resume(hermes.session)
    woken = stage.model.wait_for("Worker bob ended run 1: completed")
    assert "Not for the model." not in woken.text
    assert ROUTED not in woken.text
    again.wait_for_a_turn_to_end()
    assert stage.times_heard(again, "Worker bob ended") == 1

    stage.use(again, "Start three", START, cli="fake", prompt=script(stall()), name="cy")
    stage.on("Wait for it", "cliworker_status", worker="cy", wait=3600)
    again.say("Wait for it")
    stage.model.wait_for("Wait for it")
    again.request("session.interrupt", session_id=again.window)
    again.wait_until_idle()
    assert stage.box.json("status", "cy")["state"] == "running"


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_a_notice_survives_a_kill_of_hermes_as_it_is_woken(stage, start):
    stage.box.configure({"ask": False})
    waking = stage.box.home / ".hermes" / "plugins" / "cliworker" / "hermes.py"
    whole = waking.read_text()
    waking.write_text(f"{whole}\ndef wake(*_): os.kill(os.getpid(), signal.SIGKILL)\n")
    hermes = start("tui")
    prompt, gate = stage.gated("gate", say("News."))
    stage.use(hermes, "Start one", START, cli="fake", prompt=prompt, name="ada")
    hermes.wait_until_idle()
    gate.touch()
    assert hermes.wait_for_its_end() == -signal.SIGKILL

    waking.write_text(whole)
    again = start("tui")
    again.resume(hermes.session)
    assert "News." in stage.model.wait_for("Worker ada ended run 1: completed").text
    again.wait_for_a_turn_to_end()
    assert stage.times_heard(again, "Worker ada ended") == 1


def test_a_subagent_is_not_routed_and_its_worker_is_the_conversations(stage, start):
    stage.box.configure({"ask": False})
    task = "Use Codex to look around"
    prompt, gate = stage.gated("gate", say("Looked."))
    stage.on(task, START, cli="fake", prompt=prompt, name="ada")
    stage.use(start("tui"), "Hand it down", "delegate_task", goal=task)
    assert "Started ada" in stage.result(task)
    gate.touch()
    assert "Hand it down" in stage.model.wait_for("Worker ada ended run 1").text
    assert not [each for each in stage.model.requests if ROUTED in each.text]


def test_a_one_shot_query_has_nobody_to_ask_and_hermes_keeps_its_secrets(stage):
    (stage.box.home / ".hermes" / ".env").write_text("FIRECRAWL_API_KEY=own\nNO_PROXY=127.0.0.1\n")
    prompt = script(ask_permission(command="make"), report("env"))
    stage.on("Go", START, cli="fake", prompt=prompt, wait=60)
    done = stage.box.run("hermes", "chat", "--yolo", "-q", "Go", env={"OPENROUTER_API_KEY": "own"})
    assert done.returncode == 0
    reply = stage.result("Go")
    assert summary(reply)["denials"] == [{"action": "make", "by": "nobody"}]
    assert "NO_PROXY" in reply
    for name in [
        "FIRECRAWL_API_KEY",
        "OPENROUTER_API_KEY",
        "HERMES_YOLO_MODE",
        "HERMES_SESSION_ID",
    ]:
        assert name not in reply


@pytest.mark.parametrize("why", ["inside a worker", "cliworker is gone"])
def test_hermes_works_without_our_tools(stage, why):
    record = stage.box.home / ".hermes" / "plugins" / "cliworker" / "service.json"
    if why == "cliworker is gone":
        record.write_text(record.read_text().replace("python", "no-python"))
    variables = {"CLIWORKER_WORKER": "1"} if why == "inside a worker" else {}
    assert stage.box.run("hermes", "chat", "-q", "Use Codex to look", env=variables).returncode == 0
    request = stage.model.wait_for("Use Codex")
    assert START not in request.tools
    assert ROUTED not in request.text
