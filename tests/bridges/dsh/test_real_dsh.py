"""Real dsh as the parent, driven through its SDK."""

import json
import os
import signal
import sys
from pathlib import Path

import pytest
from tests.bridges.parent import ROUTED, delegates_to_real_codex, last_said, summary

from cliworker.testing import plugins
from cliworker.testing.agent import ask_permission, report, say, script, stall, write
from cliworker.testing.files import save
from cliworker.testing.model import Call, Say
from cliworker.testing.sandbox import is_alive, wait_until

pytestmark = pytest.mark.matrix
START = "cliworker_start"
STRAY_PLUGIN = """
from cliworker import Job, Tool, ToolReply, hookimpl

async def begin(host, caller, arguments):
    return ToolReply(text="Begun.", job=Job(id="elsewhere", label="stray"))

@hookimpl
def register_tools():
    return [Tool("stray", "Begins work of its own.", {"type": "object"}, begin)]
"""


def test_delegates_to_real_codex(stage, start_dsh):
    dsh = start_dsh()
    delegates_to_real_codex(stage, dsh)
    assert not [each for each in stage.model.requests if "job_output." in last_said(each)]


def test_selection_is_asked_once_for_parallel_starts_and_can_be_cancelled(stage, start_dsh):
    dsh = start_dsh(attended=True)
    person = dsh.person
    stage.on("First try", START, cli="fake", prompt="hi")
    dsh.say("First try")
    assert [option["label"] for option in person.look()["model"]["options"]] == ["small", "large"]
    person.dismiss()
    assert "The person cancelled" in stage.result("First try")
    assert stage.box.json("status") == []

    starts = [Call(START, {"cli": "fake", "prompt": "hi", "name": n, "wait": 60}) for n in "ab"]
    stage.model.on("Both at once", starts, Say("Both ran."))
    dsh.say("Both at once")
    person.look()
    person.choose(model="large")
    assert list(person.look()) == ["effort", "role", "access"]
    person.choose(effort="no such effort", role="Be terse.", access="read")
    assert list(person.look()) == ["effort"]
    person.choose(effort="medium")
    dsh.wait_until_idle()
    chosen = [(each["model"], each["effort"], each["access"]) for each in stage.box.json("status")]
    assert chosen == [("large", "medium", "read")] * 2
    assert person.times_asked == 4


def test_approvals_reach_the_person_while_the_parent_is_idle(stage, start_dsh):
    stage.box.configure({"ask": False})
    dsh = start_dsh(attended=True)
    person = dsh.person
    prompt, gate = stage.gated("gate", ask_permission(command="echo ```", then=[write("a", "x")]))
    stage.use(dsh, "Go", START, cli="fake", prompt=prompt, name="ada")
    dsh.wait_until_idle()
    stage.on("ada waits on the person", "cliworker_status", worker="ada", wait=60)
    gate.touch()
    assert person.look()["decision"]["detail"].startswith("````\necho ```\n")
    stage.model.wait_for("ada waits on the person")
    person.choose(decision="Allow once")
    assert stage.box.json("status", "ada", "--wait")["state"] == "completed"
    assert (stage.box.project / "a").read_text() == "x"
    assert person.times_asked == 1

    prompt = script(ask_permission(command="make"))
    stage.use(dsh, "Again", START, cli="fake", prompt=prompt, name="bob")
    person.look()
    assert stage.box.cliworker("deny", "bob").returncode == 0
    assert person.withdrawn.get(timeout=60)


def test_with_nobody_to_ask_an_approval_is_denied_and_dsh_keeps_its_key(stage, start_dsh):
    prompt = script(ask_permission(command="make"), report("env"))
    reply = stage.use(start_dsh(), "Go", START, cli="fake", prompt=prompt, wait=60)
    assert summary(reply)["denials"] == [{"action": "make", "by": "nobody"}]
    assert "DEEPSEEK_BASE_URL" in reply
    assert "DEEPSEEK_API_KEY" not in reply


def test_read_only_mode_caps_a_worker_at_read(stage, start_dsh):
    dsh = start_dsh(DSH_PERMISSION_MODE="read-only")
    reply = stage.use(dsh, "Go", START, cli="fake", prompt="hi", access="edit", wait=60)
    assert summary(reply)["access"] == "read"


def test_a_mode_that_is_not_known_caps_a_worker_and_says_so(stage, start_dsh):
    row = {"id": "new-mode", "name": str(Path(__file__).with_name("new_mode.mjs"))}
    dsh = start_dsh(patch=[{"insert": [row]}])
    reply = stage.use(dsh, "Go", START, cli="fake", prompt="hi", wait=60)
    assert summary(reply)["access"] == "read"
    assert "cannot tell this harness's mode" in reply


@pytest.mark.parametrize("how", ["kill", "fail"])
def test_a_notice_that_dsh_was_handed_but_never_logged_comes_again(stage, start_dsh, how):
    troubles = []
    stage.model.route("/trouble", lambda _: troubles.append(how) or {})
    plugin = Path(__file__).with_name("troubles.mjs")
    row = {"id": "troubles", "name": str(plugin), "config": {"how": how, "url": stage.model.url}}
    dsh = start_dsh(patch=[{"insert": [row]}])
    prompt, gate = stage.gated("gate", say("News."))
    stage.use(dsh, "Start one", START, cli="fake", prompt=prompt, name="ada")
    dsh.wait_until_idle()
    gate.touch()
    wait_until(lambda: troubles)
    if how == "kill":
        dsh.close()
        dsh = start_dsh()
        dsh.resume()
    wait_until(lambda: stage.times_heard(dsh, "Worker ada ended"))
    assert (stage.times_heard(dsh, "Worker ada ended"), troubles) == (1, [how])


def test_a_job_that_the_service_does_not_know_is_listed_as_failed(stage, start_dsh):
    project = stage.box.tmp / "stray"
    save(project / "src" / "stray.py", STRAY_PLUGIN)
    points = {"cliworker": {"stray": "stray"}}
    described = {"name": "stray", "version": "1", "entry-points": points}
    save(project / "pyproject.toml", {"project": described})
    dsh = start_dsh(PYTHONPATH=plugins.python_path(project, stage.box.tmp / "metadata"))
    assert stage.use(dsh, "Begin", "stray") == "Begun."
    job = stage.use(dsh, "List them", "job_list").split()[0]
    told = stage.use(dsh, "How did it go?", "job_output", job_id=job, wait=True)
    assert "failed" in told
    assert "no longer followed here" in told


def test_a_run_outlives_dsh_and_its_end_is_told_once(stage, start_dsh):
    dsh = start_dsh()
    first, first_gate = stage.gated("first", say("One."))
    stage.use(dsh, "Start one", START, cli="fake", prompt=first, name="ada", access="read")
    stage.use(dsh, "Start two", START, cli="fake", prompt=script(stall()), name="bob")
    dsh.wait_until_idle()
    dsh.close()
    first_gate.touch()
    assert stage.box.json("status", "ada", "--wait")["state"] == "completed"

    dsh = start_dsh()
    dsh.resume()
    stage.model.wait_for("Worker ada ended run 1: completed")
    job, kind, *rest = stage.use(dsh, "List them", "job_list").split()
    assert (kind, rest) == ("[cliworker]", ["running", "—", "bob"])
    stage.use(dsh, "Drop it", "job_kill", job_id=job)
    assert stage.box.json("status", "bob", "--wait")["message"] == "Stopped on request."
    assert stage.times_heard(dsh, "[cliworker] Worker") == 1


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_rides_out_a_freeze_a_crash_and_a_stop_of_the_service(stage, start_dsh):
    dsh, box = start_dsh(), stage.box
    stage.use(dsh, "Start one", START, cli="fake", prompt=script(stall()), name="ada")
    pid = box.json("service", "status")["pid"]
    os.kill(pid, signal.SIGSTOP)
    try:
        dsh.say("Still there?")
        stage.model.wait_for("Still there?")
    finally:
        os.kill(pid, signal.SIGKILL)
    stage.model.wait_for("Worker ada ended run 1: interrupted (service-died)")

    dsh.wait_until_idle()
    pid = box.json("service", "status")["pid"]
    assert box.cliworker("service", "stop").returncode == 0
    assert not is_alive(pid)
    assert not box.json("service", "status")["running"]
    stage.use(dsh, "Start two", START, cli="fake", prompt="hi", name="bob")
    stage.model.wait_for("Worker bob ended run 1: completed")


def test_a_subagent_is_not_routed_and_its_worker_is_the_conversations(stage, start_dsh):
    task = "Use Codex to look around"
    prompt, gate = stage.gated("gate", say("Looked."))
    stage.on(task, START, cli="fake", prompt=prompt, name="ada")
    dsh = start_dsh()
    stage.use(dsh, "Hand it down", "subagent", description="Look", prompt=task)
    assert "Started ada" in stage.result(task)
    assert not [each for each in stage.model.requests if ROUTED in each.text]
    gate.touch()
    assert "Hand it down" in stage.model.wait_for("Worker ada ended run 1").text


def test_is_inert_inside_a_worker(stage, start_dsh):
    start_dsh(CLIWORKER_WORKER="1").say("Use Codex to look around")
    request = stage.model.wait_for("Use Codex")
    assert START not in request.tools
    assert ROUTED not in request.text


def test_without_cliworker_a_tool_says_so_and_dsh_still_starts(stage, start_dsh):
    patch = Path(stage.box.env["DSH_HOME"], "cordis.patch.yml")
    [row] = json.loads(patch.read_text().removeprefix("- "))["insert"]
    launcher = stage.box.tmp / "launcher.py"
    launcher.write_text("import cliworker.service.__main__")
    row["config"]["start"][2:4] = [str(launcher)]
    patch.write_text(json.dumps([{"insert": [row]}]))
    dsh = start_dsh()
    assert "no workers" in stage.use(dsh, "How are they?", "cliworker_status")

    dsh.wait_until_idle()
    launcher.unlink()
    assert stage.box.cliworker("service", "stop").returncode == 0
    assert "run `cliworker install dsh` again" in stage.use(dsh, "And now?", "cliworker_status")
    dsh.close()
    dsh = start_dsh()
    dsh.new_conversation()
    dsh.say("Use Codex to look around")
    assert START not in stage.model.wait_for("Use Codex").tools
