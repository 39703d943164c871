from threading import Event

import pytest
from playwright.sync_api import expect
from tests.panel.codex import escalate

from cliworker.testing.model import Call, Say

pytestmark = pytest.mark.matrix

PASTE_A_PICTURE = """async (target) => {
    const canvas = new OffscreenCanvas(8, 8);
    canvas.getContext("2d").fillRect(0, 0, 4, 4);
    const clipboardData = new DataTransfer();
    clipboardData.items.add(new File([await canvas.convertToBlob()], "image.png"));
    target.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
}"""


def add_file(path):
    return Call("apply_patch", f"*** Begin Patch\n*** Add File: {path}\n+hello\n*** End Patch\n")


def test_start_stream_steer_approve_follow_up_and_stop(panel, model):
    hold, marker = Event(), panel.box.home / "marker"
    model.on("Write it", add_file("a.txt"), Say("Half **way**.", hold=hold))
    model.on("Also mark", escalate(f"touch {marker}"), Say("Marked."))
    model.on("Look at this", Say("Looking.", hold=Event()))
    page = panel.visit()
    panel.button("Start a worker").click()
    panel.field("CLI").select_option("Codex")
    panel.field("Model").select_option("gpt-6-sol")
    panel.field("Effort").select_option("high")
    panel.send("Write it")
    expect(page.locator(".markdown strong")).to_have_text("way")

    panel.field("Delivery").select_option("Steer this turn")
    panel.send("Also mark")
    expect(page.locator(".row-prompt")).to_have_text(["Write it", "Also mark"])
    hold.set()
    expect(page.locator(".question")).to_contain_text(f"touch {marker}")
    panel.button("Allow once").click()
    panel.expect_runs("Completed")
    assert marker.exists()
    expect(page.locator(".verdict")).to_contain_text("1 file")
    expect(page.locator(".quotas")).to_contain_text("38% used")

    panel.field("Prompt").evaluate(PASTE_A_PICTURE)
    panel.send("Look at this")
    expect(page.locator(".markdown").last).to_have_text("Looking.")
    request = model.wait_for("Look at this")
    assert (len(request.images), request.model, request.effort) == (1, "gpt-6-sol", "high")
    panel.button("Stop").click()
    panel.expect_runs("Completed", "Stopped")


def test_an_edit_that_needs_approval_shows_its_diff(panel, model):
    model.on("Outside", add_file(outside := panel.box.home / "b.txt"), Say("Refused."))
    page = panel.visit()
    panel.button("New worker").click()
    panel.send("Outside")
    expect(page.locator(".question")).to_contain_text("hello")
    panel.button("Deny").click()
    panel.expect_runs("Completed")
    assert not outside.exists()


def test_its_own_logout_runs_in_the_terminal(panel, model):
    page = panel.visit()
    panel.button("Settings").click()
    page.get_by_role("button", name="Codex").click()
    expect(page.get_by_role("group", name="Codex")).to_contain_text("Version 0.")
    panel.button("Log out").click()
    expect(page.locator(".xterm-rows")).to_contain_text("Not logged in")
    expect(page.get_by_role("dialog")).to_contain_text("Finished.")
