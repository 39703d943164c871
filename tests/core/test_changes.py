import anyio
import pytest

from cliworker import AnswerNeeded, Refused
from cliworker.model.errors import Busy, Conflict
from cliworker.testing import agent
from cliworker.testing.agent import say, script, wait_for_file, write, write_by_shell

pytestmark = pytest.mark.anyio

LINES = [f"line {number}\n" for number in range(20)]


def writing(**files):
    return script(*(write(name, text) for name, text in files.items()), say("Done."))


def edited(**changes):
    return "".join(changes.get(f"l{number}", line) for number, line in enumerate(LINES))


def files(desk):
    return {path.name: path.read_text() for path in desk.box.project.iterdir() if path.is_file()}


async def test_changes_are_measured_not_taken_on_the_workers_word(desk):
    assert (await desk.run(script(say("Fixed."))))["changes"] == []
    result = await desk.run(script(write_by_shell("a", "1\n2\n"), say("Nothing to do.")))
    assert result["changes"] == [{"path": "a", "status": "added", "added": 2, "removed": 0}]
    assert (await desk.run("look", access="read"))["changes"] is None


async def test_a_run_that_crashes_or_is_stopped_has_its_changes(desk):
    crashed = await desk.run(script(write("a", "x"), agent.exit_with(1)))
    worker = await desk.start(script(write("b", "x"), agent.stall()))
    await desk.file(desk.box.project / "b")
    assert [file["path"] for file in (await desk.call("changes.diff", worker=worker))["files"]] == [
        "b"
    ]
    stopped = (await desk.call("runs.stop", worker=worker))["result"]
    assert [each["changes"][0]["path"] for each in (crashed, stopped)] == ["a", "b"]


async def test_undo_and_redo_keep_the_persons_edits_from_before_and_after(desk):
    file = desk.box.project / "a"
    file.write_text(edited(l0="before\n"))
    await desk.run(writing(a=edited(l0="before\n", l10="worker\n")))
    file.write_text(edited(l0="before\n", l10="worker\n", l19="after\n"))
    await desk.call("changes.undo", worker="fake-1")
    assert file.read_text() == edited(l0="before\n", l19="after\n")
    await desk.call("changes.redo", worker="fake-1")
    assert file.read_text() == edited(l0="before\n", l10="worker\n", l19="after\n")


async def test_undo_walks_back_run_by_run_and_takes_paths(desk):
    await desk.run(writing(a="1", b="1"))
    await desk.followup("fake-1", writing(a="2"))
    await desk.followup("fake-1", "change nothing")
    await desk.call("changes.undo", worker="fake-1")
    assert files(desk) == {"a": "1", "b": "1"}
    await desk.call("changes.undo", worker="fake-1", paths=["b"])
    assert files(desk) == {"a": "1"}
    for _ in range(2):
        await desk.call("changes.redo", worker="fake-1")
    assert files(desk) == {"a": "2", "b": "1"}
    with pytest.raises(Refused, match="nothing undone"):
        await desk.call("changes.redo", worker="fake-1")


async def test_a_conflict_changes_nothing(desk):
    await desk.run(writing(a="worker", b="worker"))
    (desk.box.project / "a").write_text("person")
    with pytest.raises(Conflict) as conflict:
        await desk.call("changes.undo", worker="fake-1")
    assert conflict.value.paths == ["a"]
    assert files(desk) == {"a": "person", "b": "worker"}
    assert not any(f["undone"] for f in (await desk.call("changes.diff", worker="fake-1"))["files"])


async def test_undo_asks_about_a_file_that_no_step_named(desk):
    gate = desk.box.tmp / "gate"
    actions = [write("a", "x"), agent.shell("echo y > 'b c'"), wait_for_file(gate), say("Done.")]
    await desk.start(script(*actions))
    await desk.file(desk.box.project / "a")
    (desk.box.project / "mine").write_text("the person's")
    gate.touch()
    await desk.result("fake-1")
    diff = await desk.call("changes.diff", worker="fake-1")
    assert [file["path"] for file in diff["files"] if not file["named"]] == ["mine"]
    with pytest.raises(Refused, match=r"mine.*--yes"):
        await desk.call("changes.undo", worker="fake-1")
    with pytest.raises(AnswerNeeded) as needed:
        await desk.call("changes.undo", desk.chat(), worker="fake-1")
    await desk.answer(needed.value.question.id, {"revert": "named"})
    await desk.call("changes.undo", desk.chat(answers=[needed.value.question.id]), worker="fake-1")
    assert files(desk) == {"mine": "the person's"}


@pytest.mark.parametrize(("action", "isolate"), [("undo", False), ("apply", True)])
async def test_undo_and_apply_take_the_write_lock(desk, action, isolate):
    gate = desk.box.tmp / "gate"
    await desk.run(writing(a="x"), isolate=isolate)
    await desk.until(await desk.start(script(wait_for_file(gate), say("Done."))), "running")
    with pytest.raises(Busy, match="fake-2 is writing"):
        await desk.call(f"changes.{action}", worker="fake-1")
    async with anyio.create_task_group() as tasks:
        tasks.start_soon(lambda: desk.call(f"changes.{action}", worker="fake-1", wait=True))
        await anyio.wait_all_tasks_blocked()
        gate.touch()
    assert (await desk.status("fake-2"))["changes"] == []
    assert ("a" in files(desk)) == isolate


async def test_isolated_writers_run_at_once_and_merge(desk):
    (desk.box.project / "a").write_text(edited())
    marks = [desk.box.tmp / "first", desk.box.tmp / "second"]
    for mine, other, text in zip(
        marks, marks[::-1], [edited(l0="1\n"), edited(l19="2\n")], strict=True
    ):
        actions = [agent.write_pid(mine), wait_for_file(other), write("a", text), say("Done.")]
        await desk.start(script(*actions), isolate=True)
    await desk.followup("fake-1", writing(b="more"))
    await desk.result("fake-2")
    assert files(desk) == {"a": edited()}
    for worker in ("fake-1", "fake-2"):
        await desk.call("changes.apply", worker=worker)
    assert files(desk) == {"a": edited(l0="1\n", l19="2\n"), "b": "more"}
    await desk.call("changes.undo", worker="fake-1")
    assert files(desk) == {"a": edited(l19="2\n")}


async def test_a_discarded_copy_is_gone_and_says_so(desk):
    await desk.run(writing(a="x"), isolate=True)
    directory = desk.host.store.workers.get(1).directory
    await desk.call("changes.discard", worker="fake-1")
    assert (directory.exists(), files(desk)) == (False, {})
    for call in (desk.send("fake-1", "again"), desk.call("changes.apply", worker="fake-1")):
        with pytest.raises(Refused, match="was discarded"):
            await call


async def test_a_copy_has_the_projects_rules_and_is_set_up_once(desk):
    project = {"setup": "echo ready >> prepared", "allow": ["pytest"]}
    desk.box.configure({"project": {str(desk.box.project): project}})
    await desk.run(writing(a="x"), isolate=True)
    result = await desk.followup(
        "fake-1", script(agent.ask_permission(command="pytest")), check="cat prepared"
    )
    assert (result["state"], result["check"]["output"]) == ("completed", "ready\n")
    await desk.call("changes.apply", worker="fake-1")
    assert files(desk) == {"a": "x"}


async def test_the_first_isolation_offers_a_fitting_setup(desk):
    for name in ("package.json", "package-lock.json"):
        (desk.box.project / name).write_text("{}")
    with pytest.raises(AnswerNeeded) as needed:
        await desk.start("hello", desk.chat(), isolate=True)
    assert needed.value.question.detail.startswith("npm ci")
    await desk.answer(needed.value.question.id, {"setup": "no"})
    await desk.start("hello", desk.chat(answers=[needed.value.question.id]), isolate=True)
    assert await desk.start("not asked again", desk.chat(), isolate=True) == "fake-2"


def test_compare_shows_each_entrant_and_one_failure_spoils_no_other(box):
    broken = {
        "protocol": "acp",
        "access": {"edit": []},
        "command": agent.command(on_start=[agent.exit_with(1)]),
    }
    box.configure(
        {"cli": {"broken": broken, "wild": {"protocol": "acp", "command": agent.command()}}}
    )
    done = box.cliworker("compare", "broken,fake,wild", writing(a="x\n"), "--check", "test -f a")
    rows = [line.split() for line in done.stdout.splitlines()]
    assert done.returncode == 0
    assert rows[1][:3] == ["broken-1", "failed", "(crashed)"]
    assert rows[2][:6] == ["fake-1", "completed", "passed", "1", "+1", "-0"]
    assert "wild did not start" in done.stderr
    assert not (box.project / "a").exists()
    assert box.cliworker(*rows[-1][1:]).returncode == 0
    assert (box.project / "a").read_text() == "x\n"
