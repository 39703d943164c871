"""The panel in Chromium: opening a long history, typing under load, and a long list of workers."""

import statistics
from collections.abc import Iterator
from contextlib import closing, contextmanager

from bench.stage import Stage, stage
from playwright.sync_api import Browser, Page

from cliworker.model.event import Event, Step
from cliworker.store.api import Store
from cliworker.testing.agent import chunks, say, script
from cliworker.testing.panel import chromium, serve_panel

ROUNDS = 9

# Clocks run in the page, from an action until the frame that shows its effect has been drawn.
_TOOLS = """
const find = (selector) => document.querySelector("main > div")?.shadowRoot.querySelector(selector);
const drawn = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
const until = async (holds) => { do await drawn(); while (!holds()); return performance.now(); };
window.clocks = {
  listed: new Promise((done) => addEventListener("DOMContentLoaded", done))
    .then(() => until(() => find(".worker"))),
  async click(selector, shown) {
    const began = performance.now();
    find(selector).click();
    return (await until(() => find(shown))) - began;
  },
  async search(text, title) {
    const [began, input] = [performance.now(), find("[type=search]")];
    input.value = text;
    input.dispatchEvent(new Event("input"));
    return (await until(() => find(".worker-title")?.textContent === title)) - began;
  },
  keys: [],
};
addEventListener("keydown", async ({ timeStamp }) => {
  await drawn();
  clocks.keys.push(performance.now() - timeStamp);
}, true);
"""


def measure() -> dict[str, dict[str, float]]:
    with chromium() as browser:
        times = {
            **_opening(browser, 100),
            **_opening(browser, 50_000),
            **_typing(browser, 0),
            **_typing(browser, 4),
            **_listing(browser, 10),
            **_listing(browser, 10_000),
        }
    return {
        name: {"median, ms": statistics.median(each), "95th percentile": _nearly_worst(each)}
        for name, each in times.items()
    }


def _nearly_worst(times: list[float]) -> float:
    return statistics.quantiles(times, n=20, method="inclusive")[-1]


def _opening(browser: Browser, events: int) -> dict[str, list[float]]:
    with stage() as box:
        box.ok("cliworker", "run", "fake", "Hello.")
        with _store(box) as store:
            store.events.append(1, map(_event, range(events)))
        with _page(box, browser) as page:
            times = [
                _reloaded(page, "clocks.click('.worker-title', '.row')") for _ in range(ROUNDS)
            ]
    return {f"Open a worker with {events:,} events": times}


def _event(number: int) -> Event:
    if number % 2:
        step = Step(id=str(number), kind="command", title="pytest -q", status="done", output="ok")
        return Event(seq=0, run=1, at=0, kind="step", step=step)
    text = f"Step **{number}** changes `auth.py`, so that expired tokens are turned away."
    return Event(seq=0, run=1, at=0, kind="text", text=text)


def _typing(browser: Browser, streams: int) -> dict[str, list[float]]:
    """Into the conversation of one of the workers. Each sends 200 chunks a second."""
    with stage() as box, _page(box, browser) as page:
        box.ok("cliworker", "run", "fake", "Hello.")
        prompt = script(say("Counting: "), chunks(100_000, pause=0.005))
        for _ in range(streams):
            box.ok("cliworker", "run", "fake", prompt, "--access=read", "--detach")
        page.get_by_text(f"fake-{streams + 1}").wait_for()
        page.locator(".worker-title").first.click()
        page.locator(".markdown").wait_for()
        page.get_by_label("Prompt").press_sequentially("Add a test for it. " * 10, delay=60)
        return {f"A key appears, while {streams} workers stream": page.evaluate("clocks.keys")}


def _listing(browser: Browser, workers: int) -> dict[str, list[float]]:
    with stage() as box:
        box.ok("cliworker", "run", "fake", "The oldest")
        with _store(box) as store, store.transaction():
            worker, run = store.workers.get(1), store.runs.get(1, 1)
            for number in range(workers - 1):
                twin = worker.model_copy(update={"name": f"old-{number}", "title": "Another"})
                store.runs.save(run.model_copy(update={"worker_id": store.workers.add(twin).id}))
        works = {
            "Load the page": "clocks.listed",
            "Search": "clocks.search('oldest', 'The oldest')",
            "Filter, with no match": "clocks.click('.chips :last-child', '.worker-list .empty')",
        }
        with _page(box, browser) as page:
            return {
                f"{name}, {workers:,} workers": [_reloaded(page, work) for _ in range(ROUNDS)]
                for name, work in works.items()
            }


def _reloaded(page: Page, work: str) -> float:
    """In a new page each time, so that nothing is warm."""
    page.reload()
    return page.evaluate(f"clocks.listed.then(() => {work})")


def _store(box: Stage) -> closing[Store]:
    box.ok("cliworker", "service", "stop")
    return closing(Store(box.cliworker_home / "state" / "cliworker.db"))


@contextmanager
def _page(box: Stage, browser: Browser) -> Iterator[Page]:
    with serve_panel(box) as url, browser.new_page() as page:
        page.add_init_script(_TOOLS)
        page.goto(url)
        yield page
