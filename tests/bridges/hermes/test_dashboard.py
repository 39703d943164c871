"""Real `hermes dashboard`, in Chromium."""

import re
import subprocess
from threading import Event

import httpx
import pytest
from playwright.sync_api import expect
from tests.bridges.hermes.conftest import PINS
from tests.bridges.parent import drives_the_workers_panel, open_page

from cliworker.testing import pins
from cliworker.testing.model import Say

pytestmark = pytest.mark.matrix

OPEN_MANY_STREAMS = """async () => {
  const { Gateway } = await import("/dashboard-plugins/cliworker/pane.js");
  const { authedFetch } = window.__HERMES_PLUGIN_SDK__;
  const post = (route, options) => authedFetch(`/api/plugins/cliworker/${route}`, options);
  const gateway = new Gateway(post);
  const streams = [];
  const open = (heard) => streams.push(gateway.stream({ name: "jobs.questions" }, heard));
  await Promise.all(Array.from({ length: 10 }, () => new Promise(open)));
  streams[0].close();
  window.ends = Promise.all(streams.map(({ done }) => done.then(() => "closed", (e) => e.code)));
  return gateway.request("stop").catch((error) => [error.code, error.message]);
}"""


@pytest.fixture
def dashboard(stage):
    command = [pins.program(PINS, "hermes"), "dashboard", "--no-open", "--port", "0"]
    options = {"env": {**stage.box.env, "PYTHONUNBUFFERED": "1"}, "cwd": stage.box.project}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options) as hermes:
        try:
            found = (re.search(r"http://127\S+", line) for line in hermes.stdout)
            hermes.url = next(filter(None, found))[0]
            yield hermes
        finally:
            hermes.kill()


def test_panels_mount_in_a_tab_behind_the_login(stage, dashboard):
    (stage.box.project / "NOTES.txt").write_text("<b>milk</b>\n")
    stage.codex.on("Begin the work", Say("Half way", hold=(go_on := Event())))
    stage.box.json("run", "codex", "Begin the work", "--name", "ada", "--detach")
    rpc = f"{dashboard.url}/api/plugins/cliworker/rpc"
    assert httpx.post(rpc, json={"method": "panels"}, trust_env=False).status_code == 401
    with open_page() as page:
        page.goto(dashboard.url)
        page.get_by_role("link", name="CLI workers").click()
        drives_the_workers_panel(stage, page, "Begin the work", go_on)
        page.get_by_text("Notes", exact=True).click()
        expect(page.get_by_text("<b>milk</b>")).to_be_visible()

        assert page.evaluate(OPEN_MANY_STREAMS) == [1, "A panel cannot use stop."]
        dashboard.terminate()
        dashboard.wait(60)
        assert page.evaluate("window.ends") == ["closed", *[4] * 9]
