"""A person at the panel."""

from contextlib import ExitStack, closing
from pathlib import Path

from playwright.sync_api import expect

from cliworker.model.event import Event
from cliworker.store.api import Store
from cliworker.testing.agent import script
from cliworker.testing.panel import serve_panel

AXE = Path(__file__).parents[2] / "src/cliworker/panel/web/node_modules/axe-core/axe.min.js"
PATIENCE_MS = 30_000

expect.set_options(timeout=PATIENCE_MS)


class Viewer(ExitStack):
    def __init__(self, box, browser):
        super().__init__()
        self.box, self._browser = box, browser
        self._url, self._faults = None, []

    def __exit__(self, *error):
        super().__exit__(*error)
        assert not self._faults, self._faults

    def visit(self, **options):
        """A new page, which the other methods then act on."""
        self._url = self._url or self.enter_context(serve_panel(self.box))
        permissions = ["clipboard-read", "clipboard-write"]
        context = self._browser.new_context(permissions=permissions, **options)
        self.page = page = self.enter_context(context).new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: self._faults.append(error))
        page.on("console", self._hear)
        page.goto(self._url)
        return page

    def _hear(self, message):
        if "Content Security Policy" in message.text:
            self._faults.append(message.text)

    def run(self, *actions, name="one", options=()):
        """Start the scripted agent from the terminal."""
        return self.box.json("run", "fake", script(*actions), "--name", name, *options)

    def row(self, name):
        return self.page.locator(".worker", has=self.page.get_by_text(name, exact=True))

    def open(self, name="one"):
        self.row(name).locator(".worker-title").click()

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def field(self, label):
        return self.page.get_by_label(label, exact=True)

    def choose_action(self, name, action):
        self.row(name).get_by_label(f"Actions for {name}").click()
        self.page.get_by_role("menuitem", name=action).click()

    def send(self, prompt):
        self.field("Prompt").fill(prompt)
        self.field("Prompt").press("Enter")

    def expect_runs(self, *states):
        expect(self.page.locator(".verdict-head strong")).to_have_text(list(states))

    def clipboard(self):
        return self.page.evaluate("navigator.clipboard.readText()")

    def audit(self):
        """axe finds nothing serious, and nothing is wider than the page."""
        expect(self.page.locator(".loading")).to_have_count(0)
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(AXE.read_text("utf-8"))
        found = self.page.evaluate("axe.run({preload: false, resultTypes: ['violations']})")
        serious = [
            (node["html"], node["failureSummary"])
            for each in found["violations"]
            if each["impact"] in ("serious", "critical")
            for node in each["nodes"]
        ]
        assert not serious, serious
        assert self.page.locator(".panel, .scroll:not(:has(.comparison))").evaluate_all(
            "all => all.every(each => each.scrollWidth <= each.clientWidth)"
        )


def add_events(box, kind, texts):
    """To the first worker's first run, as if it had been long."""
    box.cliworker("service", "stop")
    with closing(Store(box.cliworker_home / "state" / "cliworker.db")) as store:
        store.events.append(1, (Event(seq=0, run=1, at=0, kind=kind, text=text) for text in texts))
