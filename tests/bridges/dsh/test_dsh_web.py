"""Real `dsh web`, in Chromium."""

import re
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path
from threading import Event

import httpx
import pytest
from playwright.sync_api import expect
from tests.bridges.parent import ROOT, drives_the_workers_panel, last_said, open_page, summary

from cliworker.testing import pins
from cliworker.testing.agent import ask_permission, say, script, stall
from cliworker.testing.model import Say

pytestmark = pytest.mark.matrix
PINS = ROOT / "tests" / "pins.toml"
START = "cliworker_start"


@pytest.fixture
def serve(stage):
    """`with serve() as url` runs dsh, which must then end when told, whatever page is open."""
    box, [picker] = stage.box, pins.path(PINS, "dsh-picker")
    modules = Path(box.env["DSH_HOME"], "profiles", "web", "node_modules")
    shutil.copytree(picker, modules / "@deepseek-ai" / picker.name)
    variables = {
        "HOME": str(box.root),  # dsh's folder picker opens there.
        "CODEX_HOME": str(box.home / ".codex"),
        "PICKER_FOLDER": str(modules / "@deepseek-ai" / picker.name),
        "NODE_OPTIONS": f'--require "{Path(__file__).with_name("supply_picker.cjs")}"',
    }
    command = [pins.program(PINS, "dsh"), "web", "--no-open", "--port", "0"]
    options = {"env": {**box.env, **variables}, "cwd": box.home, "text": True}

    @contextmanager
    def serve():
        with subprocess.Popen(command, stdout=subprocess.PIPE, **options) as dsh:
            try:
                yield next(filter(None, (re.search(r"http\S+", line) for line in dsh.stdout)))[0]
                dsh.terminate()
                dsh.wait(60)
            finally:
                dsh.kill()

    return serve


class Window:
    def __init__(self, page, url):
        self.page = page
        page.goto(url)
        for name in ["Continue", "Add workspace", "project", "Open"]:
            page.get_by_role("button", name=name, exact=True).first.click()
        page.get_by_role("treeitem", name="New Session").wait_for()

    def say(self, text):
        box = self.page.get_by_role("textbox", name=re.compile("commands|plan", re.I))
        box.fill(text)
        box.press("Enter")

    def choose(self, label):
        self.page.get_by_role("radio", name=label).click()

    def click(self, name):
        self.page.get_by_role("button", name=name).first.click()


def test_cards_the_job_list_and_plan_mode(stage, serve):
    with open_page() as page, serve() as url:
        window = Window(page, url)
        stage.on("First try", START, cli="fake", prompt="hi")
        window.say("First try")
        window.click("Dismiss all questions")
        assert "The person cancelled" in stage.result("First try")

        prompt, gate = stage.gated("gate", ask_permission(command="echo `id` **x**"), stall())
        stage.on("Second try", START, cli="fake", prompt=prompt, name="ada")
        window.say("Second try")
        for labels in [["large"], ["medium", "No role", "edit"]]:
            for label in labels:
                window.choose(label)
            window.click("Submit")
        expect(page.get_by_text("Did: Second try")).to_be_visible()

        page.goto("about:blank")
        gate.touch()
        stage.model.wait_for("ada waits on the person")
        page.goto(url)
        page.get_by_role("treeitem", name="Untitled").click()
        card = page.get_by_role("region", name="Allow it?")
        expect(card.get_by_role("code")).to_have_text("echo `id` **x**")
        assert stage.box.cliworker("deny", "ada").returncode == 0
        expect(card).to_be_hidden()

        for name in ["1 background job running", "Stop task ada", "Click again to confirm"]:
            window.click(name)
        told = stage.model.wait_for("Worker ada ended run 1: stopped")
        assert "Stopped by hand" in told.text
        assert "job_output." not in last_said(told)

        stage.on("Think first", START, cli="fake", prompt=script(say("Read.")), wait=60)
        window.say("/plan Think first")
        assert summary(stage.result("Think first"))["access"] == "read"


def test_panels_mount_in_the_sidebar_behind_the_login(stage, serve):
    stage.box.configure({"ask": False})
    (stage.box.project / "NOTES.txt").write_text("<b>milk</b>\n")
    stage.codex.on("Begin the work", Say("Half way", hold=(go_on := Event())))
    stage.on("Use Codex", START, cli="codex", prompt="Begin the work", name="ada")
    prompt, gate = stage.gated("gate", say("Late."))
    stage.on("One more", START, cli="fake", prompt=prompt, name="bob")
    with open_page(color_scheme="dark") as page:
        with serve() as url:
            rpc = httpx.URL(url).join("/api/cliworker/rpc")
            assert httpx.post(rpc, json={"method": "panels"}, trust_env=False).status_code == 401
            window = Window(page, url)
            window.say("Use Codex")
            drives_the_workers_panel(stage, page, "Begin the work", go_on)
            stage.model.wait_for("Worker ada ended run 2: stopped")
            for scheme in ["dark", "light"]:
                page.emulate_media(color_scheme=scheme)
                expect(page.locator(f"div[data-theme={scheme}]")).to_be_visible()
            window.say("One more")
            expect(page.get_by_text("Did: One more")).to_be_visible()
        gate.touch()
        assert stage.box.json("status", "bob", "--wait")["state"] == "completed"

        with serve() as url:
            page.goto(url)
            page.get_by_role("treeitem", name="Untitled").click()
            window.click("Open right sidebar")
            window.click("Notes")
            expect(page.get_by_text("<b>milk</b>")).to_be_visible()
            stage.model.wait_for("Worker bob ended run 1: completed")
