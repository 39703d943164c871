import pytest
from playwright.sync_api import expect

from cliworker.testing import agent
from cliworker.testing.agent import say, script, write

pytestmark = pytest.mark.matrix


def test_each_runs_diff_is_shown_and_can_be_undone(panel):
    file = panel.box.project / "a.txt"
    panel.run(write("a.txt", "one\n"), write("b.txt", "b\n"), say("Done."))
    panel.box.json("followup", "one", script(write("a.txt", "<two>\n"), say("Done.")))
    page = panel.visit()
    panel.open()
    page.get_by_role("button", name="2 files").click()
    expect(page.locator(".file .line-title")).to_have_text(["a.txt", "b.txt"])
    panel.button("Undo b.txt").click()
    panel.button("Redo b.txt").wait_for()
    assert not (panel.box.project / "b.txt").exists()

    panel.field("Run").select_option("Run 2")
    expect(page.locator(".diff .removed, .diff .added")).to_have_text(["-one", "+<two>"])
    panel.button("Undo").click()
    expect(page.locator(".file")).to_contain_text("Undone")
    assert file.read_text() == "one\n"
    panel.button("Redo").click()
    expect(page.locator(".file")).not_to_contain_text("Undone")
    assert file.read_text() == "<two>\n"


def test_a_comparison_is_started_shown_side_by_side_applied_and_discarded(panel):
    rival = {"protocol": "acp", "command": agent.command(), "access": {"edit": []}}
    panel.box.configure({"cli": {"rival": rival}})
    page = panel.visit()
    panel.button("New worker").click()
    panel.field("CLI").select_option("fake")
    panel.button("rival").click()
    panel.send(script(write("a.txt", "new\n"), say("Done.")))
    panel.expect_runs("Completed", "Completed")
    left, right = (page.get_by_role("region", name=name) for name in ("fake-1", "rival-1"))
    assert left.bounding_box()["y"] == right.bounding_box()["y"]
    assert not (panel.box.project / "a.txt").exists()
    panel.audit()

    left.get_by_role("button", name="Apply").click()
    expect(left).to_contain_text("Applied 1 file to the project.")
    assert (panel.box.project / "a.txt").read_text() == "new\n"
    right.get_by_role("button", name="Discard").click()
    page.get_by_role("dialog").get_by_role("button", name="Discard").click()
    expect(right).to_contain_text("Its copy was discarded.")
    left.get_by_role("button", name="Undo").click()
    expect(left).to_contain_text("Took 1 file back.")
    assert not (panel.box.project / "a.txt").exists()
    left.get_by_role("button", name="Redo").click()
    expect(left).to_contain_text("Applied 1 file")
    assert (panel.box.project / "a.txt").exists()


def test_undo_takes_the_named_file_when_the_panel_is_in_a_subfolder(panel):
    project = panel.box.project
    panel.run(write("a.txt", "top"), write("sub/a.txt", "below"), say("Done."))
    panel.box.project = project / "sub"
    panel.visit()
    panel.open()
    panel.button("Changes").click()
    panel.button("Undo a.txt").click()
    panel.button("Redo a.txt").wait_for()
    assert list(project.rglob("a.txt")) == [project / "sub" / "a.txt"]
