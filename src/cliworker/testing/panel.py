"""`cliworker panel` in a sandbox, and a browser to look at it."""

import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from cliworker.testing.sandbox import Sandbox

if TYPE_CHECKING:
    from playwright.sync_api import Browser


@contextmanager
def serve_panel(box: Sandbox) -> Iterator[str]:
    """The panel's address, with its token."""
    command = [sys.executable, "-m", "cliworker", "panel", "--no-open"]
    with subprocess.Popen(
        command, cwd=box.project, env=box.env, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE
    ) as server:
        try:
            assert server.stdout
            url = server.stdout.readline().decode().strip()
            assert url, "cliworker panel printed no address"
            yield url
        finally:
            server.terminate()


@contextmanager
def chromium() -> Iterator["Browser"]:
    """The one on PATH, driven by Playwright."""
    from playwright.sync_api import sync_playwright

    program = shutil.which("chromium")
    assert program, "chromium is not on PATH. Install it, as with `apt install chromium`."
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=program) as app,
    ):
        yield app
