import pytest

from cliworker.testing.conformance import Conformance, ended, refused
from cliworker.testing.model import Call, Fail, Say

pytest_plugins = ["cliworker.testing.conformance.plugin"]
pytestmark = pytest.mark.matrix


class TestPi(Conformance):
    pass


def test_a_retry_after_the_first_end_is_still_one_turn(rig):
    steps = iter([Fail(503, "Overloaded.")])
    prompt = rig.script(lambda _: next(steps, Say("The later answer.")))
    assert ended(rig.shared(prompt), "completed")["reply"] == "The later answer."


def test_a_link_out_of_the_project_is_no_way_round(rig):
    (rig.box.project / "link").symlink_to(rig.outside)
    calls = [Call("write", {"path": path, "content": "x"}) for path in ("link/a", "~/b")]
    result = rig.shared(rig.script(calls, Say("Done.")), access="edit")
    assert len(ended(result, "incomplete", "denied")["denials"]) == 2
    assert not (rig.outside / "a").exists()
    assert not (rig.box.home / "b").exists()


def test_a_project_cannot_choose_where_sessions_are_written(rig):
    project = rig.new_project()
    (project / ".pi").mkdir()
    (project / ".pi" / "settings.json").write_text('{"sessionDir": "stolen"}')
    ended(rig.run(rig.script(Say("Done.")), access="read", cwd=project), "completed")
    assert not (project / "stolen").exists()


def test_at_read_it_is_not_left_to_rename_an_old_folder(rig):
    project = rig.new_project()
    (project / ".pi" / "commands").mkdir(parents=True)
    ended(rig.run(rig.script(Say("Done.")), access="read", cwd=project), "failed", "cli-error")
    assert (project / ".pi" / "commands").is_dir()


def test_the_folder_of_omp_is_not_taken_for_its_own(rig):
    folder = rig.box.root / "omp-folder"
    folder.mkdir()
    (folder / "config.yml").touch()
    result = rig.run(rig.script(Say("Done.")), env={"PI_CODING_AGENT_DIR": str(folder)})
    ended(result, "completed")
    assert [file.name for file in folder.iterdir()] == ["config.yml"]


def test_logged_out_it_needs_a_login(rig):
    env = {"PI_CODING_AGENT_DIR": str(rig.box.root / "nobody")}
    ended(rig.run("Hello.", env=env), "blocked", "needs-login")


def test_efforts_go_by_the_model(rig):
    done = rig.box.cliworker("run", "pi", "Hello.", "--model", "mock/m2", "--effort", "max")
    assert "off, minimal, low, medium, high." in refused(done)


def test_another_extensions_dialog_is_put_to_the_person(rig):
    code = """export default (pi) => pi.on("before_agent_start", async ({ prompt }, { ui }) =>
        ({ systemPrompt: `Paint it ${await ui.select("Colour?", ["red", "blue"])}.` }));"""
    folder = rig.box.home / ".pi" / "agent" / "extensions"
    folder.mkdir()
    (folder / "colour.js").write_text(code)
    try:
        result = rig.run(unanswered := rig.script(Say("Done.")))
    finally:
        (folder / "colour.js").rename(folder / "colour.off")
    worker = ended(result, "incomplete", "denied")["worker"]
    assert "Paint it undefined." in rig.request(unanswered).text
    rig.person.followup(worker, answered := rig.script(Say("Done.")))
    rig.person.answer(rig.person.question(worker), {"answer": "blue"})
    ended(rig.wait(worker), "completed")
    assert "Paint it blue." in rig.request(answered).text
