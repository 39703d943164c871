import pytest
from playwright.sync_api import expect

from cliworker.home import Home
from cliworker.testing import agent
from cliworker.testing.agent import ask_permission, say, script

pytestmark = pytest.mark.matrix


def test_an_approval_answered_in_one_place_leaves_the_other(panel):
    panel.run(say("Hello."))
    first = panel.visit()
    panel.open()
    panel.visit()
    panel.open()
    panel.send(script(ask_permission(command="make '<all>'"), ask_permission(command="rm x")))
    card = first.locator(".question")
    expect(card).to_contain_text("make '<all>'")
    panel.button("Allow once").click()
    expect(card).to_contain_text("rm x")
    expect(panel.page.locator(".question")).to_contain_text("rm x")
    panel.button("Allow once").dispatch_event("click", {"detail": 2})  # The rest of a double click.
    card.get_by_role("button", name="Deny").click()
    expect(panel.page.locator(".question")).to_have_count(0)
    expect(panel.page.locator(".verdict").last).to_contain_text("Denied by you rm x")


def test_a_call_that_needs_consent_asks_and_then_goes_on(panel):
    panel.box.configure({"cli": {"wild": {"protocol": "acp", "command": agent.command()}}})
    other = panel.visit()
    page = panel.visit()
    panel.button("New worker").click()
    panel.field("CLI").select_option("wild")
    panel.send("Hello.")
    expect(other.locator(".question")).to_be_visible()
    page.get_by_role("dialog").press("Escape")
    expect(other.locator(".question")).to_have_count(0)
    assert panel.box.json("status") == []

    panel.button("Start").click()
    panel.button("Yes").click()
    panel.expect_runs("Completed")
    assert [result["access"] for result in panel.box.json("status")] == ["full"]


def test_a_parents_selection_question_is_answered_here(panel):
    page = panel.visit()
    caller = {"directory": str(panel.box.project), "environment": panel.box.env, "can_ask": True}
    arguments = {"cli": "fake", "prompt": "Hello."}
    params = {"caller": caller, "name": "cliworker_start", "arguments": arguments}

    def answer(question):
        label = question["fields"][0]["label"]
        form = page.locator(".question", has=page.get_by_role("group", name=label))
        form.get_by_label("large" if label == "Model" else "medium").check()
        form.get_by_role("button", name="Answer").click()
        expect(form).to_have_count(0)

    Home.at(str(panel.box.cliworker_home)).client().request_asking("call_tool", params, answer)
    expect(panel.row("fake-1")).to_contain_text("large · medium")
