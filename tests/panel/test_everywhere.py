import pytest
from playwright.sync_api import expect

from cliworker.testing.agent import ask_permission, say, script, stall, tool, usage, write

pytestmark = pytest.mark.matrix

NARROW = {"width": 320, "height": 640}
REPLY = "See [this](https://example.invalid), `x`.\n```js\nconst a = f('b', 1); // c\n```\n"


@pytest.mark.parametrize(
    "look", [{"color_scheme": "dark"}, {"viewport": NARROW}], ids=["dark", "narrow"]
)
def test_every_view_is_accessible_and_fits(panel, look):
    def leave_for(button):
        panel.audit()
        if panel.button("Back").is_visible() and button in ("New worker", "Settings"):
            panel.button("Back").click()
        panel.button(button).click()

    actions = [write("a.txt", "x" * 300), tool("y" * 300), say(REPLY + "z" * 300), usage(9, 1)]
    panel.run(*actions, options=["--check=false"])
    page = panel.visit(reduced_motion="reduce", **look)
    panel.row("one").wait_for()
    panel.audit()
    panel.open()
    panel.send(script(ask_permission(command="make")))
    panel.button("Allow once").wait_for()
    leave_for("Changes")
    panel.field("Run").select_option("Run 1")
    for button in ("New worker", "Settings"):
        leave_for(button)
    page.get_by_role("group", name="fake").locator(".fold-toggle").click()
    for button in ("Project", "Roles", "Lanes", "New lane"):
        leave_for(button)
    panel.audit()


def test_it_follows_the_hosts_theme_colours_language_and_motion(panel):
    panel.run(stall(), options=["--detach"])
    page = panel.visit(locale="zh-CN")
    whole, dot = page.locator(".panel"), page.get_by_role("img", name="运行中")
    expect(dot).to_have_css("animation-name", "pulse")
    expect(whole).to_have_css("color-scheme", "light")
    page.emulate_media(color_scheme="dark", reduced_motion="reduce")
    expect(dot).to_have_css("animation-name", "none")
    expect(whole).to_have_css("color-scheme", "dark")
    page.evaluate("document.body.style.setProperty('--cw-bg', 'rgb(1, 2, 3)')")
    expect(whole).to_have_css("background-color", "rgb(1, 2, 3)")


def test_it_is_whole_by_keyboard(panel):
    def tab_to(target):
        target.wait_for(state="attached")
        for _ in range(40):
            if target.evaluate("each => each.matches(':focus')"):
                return
            page.keyboard.press("Tab")
        pytest.fail(f"Tab never reaches {target}")

    def press(target):
        tab_to(target)
        page.keyboard.press("Enter")

    panel.run(say("Hello."))
    page = panel.visit(viewport=NARROW)
    press(title := page.locator(".worker-title"))
    tab_to(panel.field("Prompt"))
    page.keyboard.insert_text(script(ask_permission(command="make")))
    page.keyboard.press("Enter")
    press(panel.button("Allow once"))
    panel.expect_runs("Completed", "Completed")
    press(panel.button("Back"))
    expect(title).to_be_focused()
    press(panel.button("Actions for one"))
    expect(page.get_by_role("menuitem", name="Rename")).to_be_focused()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.get_by_text("No workers yet")).to_be_visible()


def test_a_plugins_panel_mounts_beside_ours(panel, example_plugin):
    panel.box.env["PYTHONPATH"] = str(example_plugin)
    (panel.box.project / "NOTES.txt").write_text("Buy milk\n")
    page = panel.visit()
    panel.button("Notes").click()
    expect(page.get_by_role("listitem")).to_have_text(["Buy milk"])
    expect(page.locator(".panel")).to_have_count(0)
    panel.button("Workers").click()
    expect(page.get_by_text("No workers yet")).to_be_visible()
