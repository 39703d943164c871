"""`python -m scripts.screenshot [FOLDER]`: make doc/panel.png, or every view in FOLDER.

Real Codex and Claude Code do the work in the pictures, as a scripted model tells them to.
"""

import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Page
from tests.panel.codex import add_codex, add_pinned, escalate, shell

from cliworker.testing.model import Call, Request, Say, ScriptedModel, Usage
from cliworker.testing.panel import chromium, serve_panel
from cliworker.testing.sandbox import Sandbox

ROOT = Path(__file__).parents[1]
AUTH = """import time


def is_valid(token):
    if token.revoked:
        return False
    return token.expires_ms > time.time()
"""
TEST = """import time, types, unittest
from auth import is_valid


class Tokens(unittest.TestCase):
    def test_expired(self):
        token = types.SimpleNamespace(revoked=False, expires_ms=(time.time() - 60) * 1000)
        self.assertFalse(is_valid(token))
"""
PATCH = """*** Begin Patch
*** Update File: auth.py
@@
-    return token.expires_ms > time.time()
+    return token.expires_ms > time.time() * 1000
*** End Patch
"""
REPLY = """Tokens never expired: `expires_ms` is in **milliseconds**, and was compared with seconds.

```python
def is_valid(token):
    if token.revoked:
        return False
    return token.expires_ms > time.time() * 1000
```

The failing test passes now. Tokens that were issued earlier keep working until their real expiry.
"""
CHECK = "python -B -m unittest -q"
FIX, COMPARED = "Fix the login bug: expired tokens still work", "Explain the setup in a README"
LOOKS = {
    "light": {"viewport": {"width": 1120, "height": 720}},
    "dark": {"viewport": {"width": 1120, "height": 720}, "color_scheme": "dark"},
    "narrow": {"viewport": {"width": 320, "height": 640}},
    "chinese": {"viewport": {"width": 380, "height": 640}, "locale": "zh-CN"},
}


def main(folder: str | None = None) -> None:
    with _scene() as box, serve_panel(box) as url, chromium() as browser:
        _ask_for_approval(_open(browser, url))
        if folder is None:
            page = _open(browser, url, **LOOKS["light"], device_scale_factor=2)
            page.get_by_role("button", name=FIX).click()
            _shoot(page, ROOT / "doc" / "panel.png")
        for look, options in LOOKS.items() if folder else ():
            with _open(browser, url, **options) as page:
                for view in _tour(page):
                    _shoot(page, Path(folder, f"{look}-{view}.png"))


@contextmanager
def _scene() -> Iterator[Sandbox]:
    with (
        tempfile.TemporaryDirectory() as root,
        ScriptedModel() as model,
        Sandbox(Path(root)) as box,
    ):
        add_codex(box, model)
        add_pinned(box, "claude")
        box.env |= {
            "ANTHROPIC_BASE_URL": model.url,
            "ANTHROPIC_API_KEY": "dummy-key-0000",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }
        _script(model)
        _work(box)
        yield box


def _work(box: Sandbox) -> None:
    (box.project / "auth.py").write_text(AUTH)
    (box.project / "test_auth.py").write_text(TEST)
    box.git("add", "--all")
    box.git("commit", "--message=Tokens")
    box.json("run", "claude", "Review the payment module", "--access=read", "--name=review")
    box.json("run", "codex", "Speed up the search index", "--check", CHECK)
    box.json("run", "codex", FIX, "--model=gpt-6-sol", "--effort=high", "--check", CHECK)
    box.json("compare", "codex,claude", COMPARED)
    box.json("run", "claude", "Find every use of the old API", "--access=read", "--detach")
    box.json("lane", "add", "docs", "claude", "--duty", "Keeps the manual current")


def _script(model: ScriptedModel) -> None:
    def write_readme(request: Request) -> Call:
        if "Bash" in request.tools:
            return Call("Write", {"file_path": "README.md", "content": "# Shop\n\nRun `make`.\n"})
        return shell("printf '# Shop\\n\\n## Setup\\n\\n    pip install .\\n' > README.md")

    model.usage = Usage(input=21_400, cached=16_000, output=310)
    model.on(FIX, shell("grep -n expires auth.py"), Call("apply_patch", PATCH), Say(REPLY))
    model.on(COMPARED, write_readme, Say("I added `README.md`, with the steps to set up."))
    model.on("old API", Say("Looking through the packages.", hold=threading.Event()))
    model.on("Upgrade", escalate("npm install react@19"), Say("Upgraded."))


def _ask_for_approval(page: Page) -> None:
    """From the panel, since only a run that a person started can wait for one."""
    page.get_by_role("button", name="New worker").click()
    page.get_by_label("CLI").select_option("codex")
    page.get_by_label("Prompt").fill("Upgrade React to version 19")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Allow once").wait_for()
    page.close()


def _tour(page: Page) -> Iterator[str]:
    """Visits each view. It goes by place and not by words, so it works in any language."""

    def go(selector: str) -> None:
        if (back := page.locator(".back")).is_visible():
            back.click()
        page.locator(selector).first.click()

    def tab(number: int) -> None:
        page.locator(".tabs button").nth(number).click()

    yield "overview"
    go(f".worker-title:has-text('{FIX}')")
    yield "conversation"
    tab(1)
    yield "changes"
    go(".worker-title:has-text('Upgrade')")
    yield "approval"
    go(f".worker-title:has-text('{COMPARED}')")
    tab(2)
    yield "comparison"
    go(".overview .icon-plus")
    yield "start"
    go(".overview .icon-settings")
    page.locator(".entry .fold-toggle", has_text="Codex").first.click()
    yield "clis"
    for number, view in enumerate(("roles", "lanes", "project"), 1):
        tab(number)
        yield view
    tab(2)
    page.locator(".form .button").first.click()
    yield "dialog"


def _open(browser: Browser, url: str, **options: object) -> Page:
    page = browser.new_page(reduced_motion="reduce", **options)
    page.goto(url)
    page.evaluate("document.body.style.setProperty('--cw-font', 'Inter, system-ui, sans-serif')")
    return page


def _shoot(page: Page, file: Path) -> None:
    page.locator(".worker").first.wait_for(state="attached")
    page.mouse.move(0, 0)
    page.wait_for_timeout(200)
    page.locator(".loading").first.wait_for(state="detached")
    page.screenshot(path=file)


if __name__ == "__main__":
    main(*sys.argv[1:])
