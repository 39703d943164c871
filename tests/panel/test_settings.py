import tomllib

import pytest
from playwright.sync_api import expect

from cliworker.testing import agent
from cliworker.testing.sandbox import is_alive, wait_until

pytestmark = pytest.mark.matrix

LOGIN = """[ "$0" = login ] || exit 1
echo $$ > "$HOME/pid"
printf '\\033[31mCode:\\033[0m '; read code; echo "Hello, $code"; sleep 600"""


def settings(panel, section):
    page = panel.visit()
    panel.button("Settings").click()
    page.get_by_role("group", name="View").get_by_role("button", name=section).click()
    return page


def config(panel):
    return tomllib.loads((panel.box.cliworker_home / "config.toml").read_text())


def test_a_clis_switch_path_defaults_and_models(panel):
    page = settings(panel, "CLIs")
    entry = page.get_by_role("group", name="fake")
    entry.locator(".fold-toggle").click()
    panel.field("Model").select_option("large")
    panel.button("Save defaults").click()
    expect(panel.button("Save defaults")).to_be_hidden()
    assert panel.box.json("run", "fake", "Hello.")["model"] == "large"
    panel.button("Models").click()
    expect(entry.locator(".models .mono")).to_have_text(["small", "large"])

    panel.field("Program").fill(str(missing := panel.box.tmp / "missing"))
    panel.button("Save").click()
    expect(entry).to_contain_text("Not found")
    assert config(panel)["cli"]["fake"]["command"] == [str(missing), *agent.command()[1:]]
    panel.field("Use fake").click()
    expect(panel.field("Use fake")).not_to_be_checked()
    assert config(panel)["cli"]["fake"]["enabled"] is False


def test_the_login_terminal_takes_keys_and_ends_on_close(panel):
    panel.box.configure({"cli": {"codex": {"command": ["/bin/sh", "-c", LOGIN]}}})
    page = settings(panel, "CLIs")
    page.get_by_role("button", name="Codex").click()
    panel.button("Log in").click()
    screen = page.locator(".xterm-rows")
    expect(screen).to_contain_text("Code:")
    plain = screen.evaluate("each => getComputedStyle(each).color")
    expect(screen.get_by_text("Code:")).not_to_have_css("color", plain)
    page.keyboard.type("abcdefghij\n")
    expect(screen).to_contain_text("Hello, abcdefghij")
    panel.audit()
    pid = int((panel.box.home / "pid").read_text())
    page.keyboard.press("Shift+Tab")
    expect(panel.button("Close")).to_be_focused()
    page.keyboard.press("Enter")
    wait_until(lambda: not is_alive(pid))


def test_roles_are_added_edited_and_removed(panel):
    page = settings(panel, "Roles")
    panel.button("New role").click()
    panel.field("Name").fill("poet")
    panel.field("Instructions").fill("Rhyme.")
    panel.button("Save").click()
    panel.button("Edit poet").click()
    panel.field("Summary").fill("Writes verse")
    panel.button("Save").click()
    expect(page.get_by_role("listitem").filter(has_text="poet")).to_contain_text("Writes verse")
    panel.box.json("run", "fake", "Hello.", "--role=poet")
    assert "Rhyme." in agent.prompts(panel.box.home)[-1]
    panel.button("Remove poet").click()
    panel.button("Remove").click()
    expect(panel.button("Edit poet")).to_be_hidden()


def test_lanes_are_added_edited_used_and_removed(panel):
    page = settings(panel, "Lanes")
    panel.button("New lane").click()
    panel.field("Name").fill("docs")
    panel.field("CLI").select_option("fake")
    panel.field("Duty").fill("Keeps the manual")
    panel.button("Save").click()
    panel.button("Edit docs").click()
    panel.field("Model").select_option("large")
    panel.button("Save").click()
    expect(panel.row("docs")).to_contain_text("large")
    panel.open("docs")
    panel.send("Hello.")
    panel.expect_runs("Completed")
    panel.button("Settings").click()
    panel.button("Lanes").click()
    panel.button("Remove docs").click()
    panel.button("Remove").click()
    expect(page.get_by_text("No workers yet")).to_be_visible()


def test_the_project_is_trusted_and_given_allow_rules(panel):
    settings(panel, "Project")
    panel.field("Trust this project").click()
    expect(panel.field("Trust this project")).to_be_checked()
    for rule in ("pytest", "git commit"):
        panel.field("New rule").fill(rule)
        panel.button("Add").click()
        expect(panel.field("New rule")).to_have_value("")
    panel.button("Remove pytest").click()
    expect(panel.button("Remove pytest")).to_be_hidden()
    saved = config(panel)["project"][str(panel.box.project)]
    assert saved == {"trusted": True, "allow": ["git commit"]}
