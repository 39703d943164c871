import re

import pytest
from playwright.sync_api import expect

from cliworker.testing.agent import ask_permission, end, say, script, stall, write

pytestmark = pytest.mark.matrix


def test_workers_are_grouped_searched_and_filtered(panel):
    page = panel.visit()
    expect(page.get_by_text("No workers yet")).to_be_visible()
    panel.run(write("a.txt", "a"), say("Done."), name="done", options=["--effort=high"])
    panel.run(end("refusal"), name="failed")
    panel.run(stall(), name="busy", options=["--access=read", "--detach"])
    panel.run(say("Hello."), name="asks")
    panel.box.json("lane", "add", "docs", "fake")
    panel.open("asks")
    panel.send(script(ask_permission(command="make")))

    groups, names = page.locator(".group .fold-toggle"), page.locator(".worker .copy-text")
    expect(groups).to_have_text(["Needs you 1", "fake 3", "Lanes 1"])
    expect(panel.row("done")).to_contain_text("small · high1 file")
    expect(panel.row("busy").locator(".elapsed")).to_have_text(re.compile(r"\b\d+s"))
    filters = {"Waiting": "asks", "Running": "busy", "Done": "done", "Unfinished": "failed"}
    for label, name in filters.items():
        panel.button(label).click()
        expect(names).to_have_text([name])
    panel.field("Search").fill("busy")
    panel.button("Clear filters").click()
    expect(names).to_have_count(5)
    groups.nth(1).click()
    expect(names).to_have_text(["asks", "docs"])
    names.last.click()
    expect(names.last).to_have_text("Copied")
    assert panel.clipboard() == "docs"


def test_a_worker_is_renamed_trashed_and_restored(panel):
    panel.run(say("Hello."))
    page = panel.visit()
    panel.open()
    panel.choose_action("one", "Rename")
    panel.field("Title").fill("<b>Greeting</b>")
    panel.field("Name").fill("not/valid")
    panel.button("Save").click()
    expect(page.get_by_role("dialog").get_by_role("alert")).to_be_visible()
    panel.field("Name").fill("two")
    panel.button("Save").click()
    expect(page.get_by_role("heading", name="<b>Greeting</b>")).to_be_visible()
    panel.send("Still there?")
    panel.expect_runs("Completed", "Completed")

    panel.choose_action("two", "Move to trash")
    expect(page.get_by_text("This worker is in the trash.")).to_be_visible()
    panel.button("Trash").click()
    panel.choose_action("two", "Restore")
    expect(page.get_by_text("The trash is empty")).to_be_visible()
    expect(panel.field("Prompt")).to_be_visible()


def test_a_worker_of_another_project_is_reached_in_its_own(panel):
    panel.run(say("Here."))
    (other := panel.box.root / "other").mkdir()
    panel.box.json("run", "fake", "There.", "--name=one", cwd=other)
    page = panel.visit()
    panel.field("Scope").select_option("All projects")
    page.get_by_role("button", name="There.").click()
    panel.send("Again.")
    panel.expect_runs("Completed", "Completed")
    assert panel.box.json("status", "one", cwd=other)["run"] == 2
    assert panel.box.json("status", "one")["run"] == 1
