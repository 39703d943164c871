import pytest
from playwright.sync_api import expect

from cliworker.testing import agent
from cliworker.testing.agent import say, script, stall, wait_for_file
from cliworker.testing.sandbox import wait_until

pytestmark = pytest.mark.matrix


def test_only_a_plain_enter_sends_and_a_double_press_sends_once(panel):
    panel.run(say("Hello."))
    page = panel.visit()
    panel.open()
    prompt = panel.field("Prompt")
    prompt.press_sequentially("a")
    prompt.press("Shift+Enter")
    prompt.press_sequentially("b")
    prompt.dispatch_event("keydown", {"key": "Enter", "isComposing": True})
    prompt.dispatch_event("keydown", {"key": "Enter", "keyCode": 229})
    prompt.press_sequentially("c")
    held = []
    page.route("**/call?*", lambda route: held.append(route))
    prompt.press("Enter")
    prompt.press("Enter")
    panel.button("Send").dblclick(force=True)
    prompt.press_sequentially("next")
    [route] = held
    route.continue_()
    panel.expect_runs("Completed", "Completed")
    expect(prompt).to_have_value("next")
    assert agent.prompts(panel.box.home)[1:] == ["a\nbc"]


def test_each_worker_keeps_its_draft_through_a_refusal(panel):
    panel.run(say("Hello."))
    panel.run(say("Hello."), name="two")
    page = panel.visit()
    panel.open()
    binary = {"name": "a.bin", "mimeType": "application/octet-stream", "buffer": b"\0\1"}
    page.locator("[type=file]").set_input_files(binary)
    panel.send("For the first.")
    expect(page.get_by_role("alert")).to_contain_text("a.bin")
    panel.open("two")
    expect(panel.field("Prompt")).to_have_value("")
    panel.open()
    expect(panel.field("Prompt")).to_have_value("For the first.")
    panel.button("Remove a.bin").click()
    page.locator("[type=file]").set_input_files({**binary, "name": "a.txt", "buffer": b"Inside."})
    panel.button("Send").click()
    panel.expect_runs("Completed", "Completed")
    assert "Inside." in agent.prompts(panel.box.home)[-1]


def test_a_follow_up_queues_and_stop_ends_both(panel):
    panel.run(stall(), options=["--detach"])
    page = panel.visit()
    panel.open()
    panel.button("Stop").wait_for()
    expect(panel.field("Model")).to_have_count(0)
    panel.send("Afterwards.")
    expect(page.locator(".unsent")).to_have_text("Afterwards.")
    panel.button("Stop").click()
    panel.expect_runs("Stopped", "Stopped")

    panel.field("Model").focus()
    panel.field("Model").select_option("large")
    panel.field("Effort").select_option("medium")
    panel.send("Once more.")
    panel.expect_runs("Stopped", "Stopped", "Completed")
    expect(panel.row("one")).to_contain_text("large · medium")


def test_a_lost_answer_is_never_sent_again(panel):
    def deliver_then_drop(route):
        route.fetch()
        route.abort()

    panel.run(say("Hello."))
    page = panel.visit()
    panel.open()
    panel.expect_runs("Completed")
    page.route("**/call?*", deliver_then_drop, times=1)
    panel.send("Once.")
    expect(page.get_by_role("alert")).to_contain_text("may or may not have arrived")
    expect(panel.field("Prompt")).to_have_value("Once.")
    panel.send("Something else.")
    panel.expect_runs("Completed", "Completed", "Completed")
    assert agent.prompts(panel.box.home)[1:] == ["Once.", "Something else."]


def test_it_keeps_its_view_and_reconnects_without_a_repeat(panel):
    panel.run(say("Before."))
    page = panel.visit()
    panel.open()
    panel.send("Live.")
    panel.expect_runs("Completed", "Completed")
    page.route("**/stream?*", lambda route: route.abort())
    panel.box.cliworker("service", "stop", "--force")
    expect(page.get_by_text("Connection lost")).to_be_visible()
    expect(panel.row("one")).to_be_visible()
    panel.box.json("followup", "one", "Meanwhile.")
    page.unroute("**/stream?*")
    expect(page.locator(".markdown")).to_have_text(["Before.", "echo: Live.", "echo: Meanwhile."])
    expect(page.get_by_text("Connection lost")).to_be_hidden()


def test_closing_the_panel_stops_nothing(panel):
    gate = panel.box.tmp / "gate"
    panel.run(say("Hello."))
    panel.visit()
    panel.open()
    panel.send(script(wait_for_file(gate), say("Done.")))
    wait_until(lambda: len(agent.prompts(panel.box.home)) == 2)
    panel.close()
    gate.touch()
    assert panel.box.json("status", "one", "--wait")["reply"] == "Done."
