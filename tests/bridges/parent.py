"""A real harness as the parent: its surroundings, and what every such harness must do."""

import json
import shutil
from contextlib import contextmanager
from pathlib import Path
from threading import Event

from playwright.sync_api import expect, sync_playwright

from cliworker.testing import agent, pins
from cliworker.testing.codex import configure_codex
from cliworker.testing.model import Call, Say, ScriptedModel
from cliworker.testing.sandbox import Sandbox

ROOT = Path(__file__).parents[2]
ROUTED = "Call cliworker_start"


class Stage:
    """`model` plays the harness's model, and `codex` that of a real Codex."""

    def __init__(self, box, model, codex):
        self.box, self.model, self.codex = box, model, codex
        levels = {"read": [], "edit": [], "full": []}
        fake = {"protocol": "acp", "command": agent.command(), "access": levels}
        box.configure({"cli": {"fake": fake}})
        configure_codex(box.home, codex.url, provider={"env_key": "SCRIPTED_KEY"})
        box.env["SCRIPTED_KEY"] = "dummy"

    def install(self, harness):
        assert self.box.json("install", harness)["installed"]

    def on(self, message, tool, /, **arguments):
        """Have the harness's model answer `message` with one tool call."""
        self.model.on(message, Call(tool, arguments), Say(f"Did: {message}"))

    def result(self, message):
        """What the tool that `message` led to replied."""

        def answered(request):
            return request.messages[-1].role == "tool" and message in last_said(request)

        return self.model.wait_for(answered).tool_results[-1]

    def use(self, harness, message, tool, /, **arguments):
        self.on(message, tool, **arguments)
        harness.say(message)
        return self.result(message)

    def gated(self, name, *actions):
        """A prompt for the scripted agent, and the file that lets it go on."""
        gate = self.box.tmp / name
        return agent.script(agent.wait_for_file(gate), *actions), gate

    def times_heard(self, harness, text):
        """In the conversation's whole history, as of one more turn."""
        probe = f"Anything else, {len(self.model.requests)}?"
        harness.say(probe)
        return self.model.wait_for(probe).text.count(text)


def last_said(request):
    """All that came in the user's name since the model's last words."""
    said = []
    for message in reversed(request.messages):
        if message.role == "assistant" and message.text:
            break
        said += [message.text] * (message.role == "user")
    return "\n".join(said)


def summary(text):
    return json.loads(next(line for line in text.splitlines() if line.startswith("{")))


@contextmanager
def open_stage(root, example_plugin, path):
    codex = pins.path(ROOT / "adapters/codex/tests/pins.toml", "codex")
    with (
        ScriptedModel() as model,
        ScriptedModel() as codex_model,
        Sandbox(root, path=[*path, *codex]) as box,
    ):
        box.env["PYTHONPATH"] = example_plugin
        yield Stage(box, model, codex_model)


@contextmanager
def open_page(**options):
    """A page in the system's Chromium. An error in one of its scripts fails the test."""
    chromium = shutil.which("chromium")
    assert chromium, "Chromium is not on PATH."
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(locale="en-US", viewport={"width": 1400, "height": 860}, **options)
        page.set_default_timeout(60_000)
        # With loopback as its only network, Chromium says that it is offline.
        page.add_init_script("Object.defineProperty(navigator, 'onLine', {get: () => true})")
        errors = []
        page.on("pageerror", lambda error: errors.append(error))
        yield page
        browser.close()
    assert not errors


def delegates_to_real_codex(stage, harness, refuse_the_takeover=None):
    """`harness` can `say(text)` and begin a `new_conversation()`."""
    box, model = stage.box, stage.model
    harness.say("What is a monad?")
    plain = model.wait_for("What is a monad?")
    assert {"cliworker_start", "cliworker_followup", "notes_add"} <= set(plain.tools)
    assert ROUTED not in plain.text

    parent_is_idle = Event()
    patch = "*** Begin Patch\n*** Add File: greeting.txt\n+hello\n*** End Patch\n"
    stage.codex.on("Greet.", Call("apply_patch", patch), Say("Wrote it.", hold=parent_is_idle))
    asked = "Use Codex to write a greeting"
    started = stage.use(harness, asked, "cliworker_start", cli="codex", prompt="Greet.", name="ada")
    assert "Started ada" in started
    assert f'{ROUTED} once with cli="codex"' in model.wait_for(asked).text

    harness.wait_until_idle()
    parent_is_idle.set()
    notice = last_said(model.wait_for("Worker ada ended run 1: completed"))
    assert "Wrote it." in notice
    assert ROUTED not in notice
    assert (box.project / "greeting.txt").read_text() == "hello\n"

    stage.codex.on("Sign it.", Say("Signed."))
    asked = "Tell ada to sign it"
    reply = stage.use(
        harness, asked, "cliworker_followup", worker="ada", prompt="Sign it.", wait=60
    )
    assert 'cliworker_followup with worker="ada"' in model.wait_for(asked).text
    assert summary(reply)["reply"] == "Signed."
    assert "Greet." in stage.codex.wait_for("Sign it.").text

    assert stage.use(harness, "note: buy milk", "notes_add", text="buy milk") == "Noted."
    assert "Save this with the notes_add tool." in model.wait_for("note: buy milk").text
    assert (box.project / "NOTES.txt").read_text() == "buy milk\n"
    assert stage.times_heard(harness, "Worker ada ended") == 1

    harness.new_conversation()
    stage.on("Butt in", "cliworker_followup", worker="ada", prompt="Undo it.")
    harness.say("Butt in")
    if refuse_the_takeover:
        refuse_the_takeover()
    why = "The person said no" if refuse_the_takeover else "belongs to another conversation"
    assert why in stage.result("Butt in")
    assert "left these workers: ada (completed)" in model.wait_for("Butt in").text
    assert box.json("status", "ada")["run"] == 2


def drives_the_workers_panel(stage, page, title, go_on):
    """The worker `ada`, listed as `title`, has said "Half way" and waits for the event `go_on`."""
    page.get_by_role("button", name=title).click()
    expect(page.get_by_text("Half way", exact=True)).to_be_visible()
    assert stage.box.json("status", "ada")["state"] == "running"
    go_on.set()

    stage.codex.on("Now the rest", Say("Still going", hold=Event()))
    composer = page.get_by_placeholder("Send a follow-up")
    composer.fill("Now the rest")
    composer.press("Enter")
    expect(page.get_by_text("Still going", exact=True)).to_be_visible()
    page.get_by_role("button", name="Stop", exact=True).click()
    expect(composer).to_be_visible()
    stopped = stage.box.json("status", "ada", "--wait")
    assert (stopped["run"], stopped["state"]) == (2, "stopped")
