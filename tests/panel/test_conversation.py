import pytest
from playwright.sync_api import expect
from tests.panel.viewer import add_events

from cliworker.testing.agent import chunks, say, script, thought, tool, usage, wait_for_file

pytestmark = pytest.mark.matrix

MARKDOWN = """# Plan

1. **Read** `a<b` &amp; more
- [x] done

| File | Lines |
|---|--:|
| a.py | 3 |

```python
def f():
    return "<b>"
```
"""
MARKUP = """<script>window.ran = 1</script>

<img src="http://example.invalid/a.png" onerror="window.ran = 1"> and <b>inline</b>

![picture](http://example.invalid/b.png) [script](javascript:window.ran=1)
[encoded](&#106;avascript:window.ran=1) [data](data:text/html,x) [relative](/call)
"""
DISTANCE_TO_END = "each => each.scrollHeight - each.scrollTop - each.clientHeight"


def test_a_run_is_shown_with_markdown_steps_and_its_verdict(panel):
    actions = [thought("Hmm."), tool("Read a.py", output="secret()"), say(MARKDOWN)]
    panel.run(*actions, usage(40_000, 10_000), options=["--check", "echo broken; false"])
    page = panel.visit()
    panel.open()
    reply = page.locator(".row-text")
    expect(reply.get_by_role("heading")).to_have_text("Plan")
    expect(reply.get_by_role("listitem")).to_have_text(["Read a<b & more", "☑ done"])
    expect(reply.get_by_role("cell")).to_have_text(["a.py", "3"])
    expect(reply.locator(".hljs-keyword")).to_have_text(["def", "return"])
    panel.button("Copy the code").click()
    panel.button("Copied").wait_for()
    assert panel.clipboard() == 'def f():\n    return "<b>"'

    expect(page.locator(".row-step .output")).to_have_count(0)
    panel.button("Read a.py").click()
    expect(page.locator(".row-step .output")).to_contain_text("secret()")
    for text in ("Incomplete", "check-failed", "40K tokens in", "10K out", "25% of context"):
        expect(page.locator(".verdict")).to_contain_text(text)
    expect(page.locator(".verdict .output")).to_have_text("broken")


def test_a_workers_markup_stays_text(panel):
    panel.run(say(MARKUP), tool(MARKUP, output=MARKUP), say("> " * 300 + "deep"))
    page = panel.visit()
    panel.open()
    rows = page.locator(".rows")
    expect(rows.locator(".row-text").first).to_contain_text("<script>window.ran = 1</script>")
    expect(rows.locator(".row-text").last).to_contain_text("> > deep")
    expect(rows.locator("img, script, b")).to_have_count(0)
    expect(rows.get_by_role("link")).to_have_text(["picture"])
    assert page.evaluate("window.ran") is None


def test_scrolling_follows_only_at_the_end(panel):
    def at_end():
        page.wait_for_function(
            f"each => ({DISTANCE_TO_END})(each) < 2", arg=scroller.element_handle()
        )

    gate = panel.box.tmp / "gate"
    panel.run(
        say("First.\n\n" * 80), wait_for_file(gate), say("Last.\n\n" * 80), options=["--detach"]
    )
    page = panel.visit()
    panel.open()
    scroller = page.get_by_role("region", name="Conversation")
    expect(page.locator(".markdown p")).to_have_count(80)
    at_end()
    scroller.evaluate("each => each.scrollTop = 300")
    panel.button("Back to latest").wait_for()
    gate.touch()
    expect(page.locator(".markdown p")).to_have_count(160)
    assert scroller.evaluate("each => each.scrollTop") == 300
    panel.button("Back to latest").click()
    panel.send(script(chunks(2000)))
    panel.expect_runs("Completed", "Completed")
    at_end()


def test_history_is_paged_both_ways_within_a_thousand_rows(panel):
    def shown():
        numbers = [int(text) for text in page.locator(".row-note").all_text_contents()]
        assert numbers == list(range(numbers[0], numbers[0] + len(numbers)))
        assert len(numbers) <= 1000
        return numbers

    def scroll(top, edge):
        before = page.locator(".row-note").nth(edge).text_content()
        page.get_by_role("region", name="Conversation").evaluate(f"each => each.scrollTop = {top}")
        expect(page.locator(".row-note").nth(edge)).not_to_have_text(before)
        expect(page.get_by_text(before, exact=True)).to_be_in_viewport()

    panel.run(say("Hello."))
    add_events(panel.box, "note", map(str, range(3000)))
    page = panel.visit()
    panel.open()
    expect(page.locator(".row")).to_have_count(200)
    for _ in range(6):
        scroll(0, 0)
    assert (shown()[0], shown()[-1]) == (1600, 2599)
    scroll(1e6, -1)
    assert (shown()[0], shown()[-1]) == (1800, 2799)
    panel.button("Back to latest").click()
    expect(page.get_by_text("2999", exact=True)).to_be_in_viewport()
    assert len(shown()) == 200


def test_a_reply_longer_than_a_page_is_read_as_one(panel):
    panel.run(say("Hello."))
    add_events(panel.box, "text", ["```\n", *["line\n"] * 500, "```\n\n**After**"])
    page = panel.visit()
    panel.open()
    expect(page.locator(".markdown strong")).to_have_text("After")
    assert page.locator(".code-block code").text_content().count("line") == 500
