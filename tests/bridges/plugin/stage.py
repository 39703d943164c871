"""Real Claude Code and real Codex in one empty home, with our plugins and a scripted model."""

import json
import sys
import uuid
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
from tests.bridges.plugin.terminal import Terminal

from cliworker.testing import agent, pins
from cliworker.testing.codex import configure_codex
from cliworker.testing.model import Call, Say, ScriptedModel
from cliworker.testing.sandbox import Sandbox

ADAPTERS = Path(__file__).parents[3] / "adapters"
_CHECK = """
import json
from cliworker.bridges.installer import check_bridges
from cliworker.home import Home
print(json.dumps(check_bridges(Home.find())))
"""


def folders(name):
    return pins.path(ADAPTERS / name / "tests" / "pins.toml", name)


class Harness:
    def __init__(self, box, model):
        self.box, self.model = box, model

    def on(self, message, tool, /, **arguments):
        """Have the model answer `message` with one call of our tools."""
        self.model.on(message, self.call(tool, arguments), Say("Replied."))

    def result(self, message):
        """What the tool that `message` led to replied."""

        def answered(request):
            turns = [each for each in request.messages if each.role != "system"]
            said = [each.text for each in turns if each.role == "user" and message in each.text]
            return said and turns[-1].role == "tool"

        return self.model.wait_for(answered).tool_results[-1]

    def use(self, message, tool, /, *, flags=(), **arguments):
        self.on(message, tool, **arguments)
        self.say(message, *flags)
        return self.result(message)

    def gated(self, name, *actions):
        """A prompt for the scripted agent, and the file that lets it go on."""
        gate = self.box.tmp / name
        return agent.script(agent.wait_for_file(gate), *actions), gate

    def _run(self, *command):
        done = self.box.run(*command)
        assert done.returncode == 0, done.stdout + done.stderr
        return done


class ClaudeCode(Harness):
    name = "claude"
    prefix = "mcp__plugin_cliworker_cliworker__"
    _ALLOW = "--allowedTools=mcp__plugin_cliworker_cliworker"
    chat = None

    def set_up(self):
        self.box.env |= {"ANTHROPIC_BASE_URL": self.model.url, "ANTHROPIC_AUTH_TOKEN": "dummy"}
        self.box.env["MCP_CONNECT_TIMEOUT_MS"] = "60000"  # 5 s is too little on a busy machine.
        trusted = {str(self.box.project): {"hasTrustDialogAccepted": True}}
        state = {"hasCompletedOnboarding": True, "projects": trusted}
        (self.box.home / ".claude.json").write_text(json.dumps(state))

    def call(self, tool, arguments):
        return Call(self.prefix + tool, arguments)

    def write(self, name, text):
        return Call("Write", {"file_path": str(self.box.project / name), "content": text})

    def say(self, message, *flags):
        """Headless, in the same conversation until `chat` is reset."""
        fresh, self.chat = self.chat is None, self.chat or str(uuid.uuid4())
        session = f"--{'session-id' if fresh else 'resume'}={self.chat}"
        return self._run("claude", "-p", message, session, self._ALLOW, *flags)

    @contextmanager
    def open(self, *flags):
        with Terminal(
            self.box, "claude", self._ALLOW, "--permission-mode=manual", *flags
        ) as screen:
            screen.see("1 monitor")
            yield screen


class Codex(Harness):
    name = "codex"
    prefix = "mcp__cliworker__"
    chat = None

    def set_up(self):
        configure_codex(
            self.box.home,
            self.model.url,
            provider={"env_key": "SCRIPTED_KEY"},
            features={"plugins": True, "remote_plugin": False, "daemon_updates": False},
            check_for_update_on_startup=False,
            projects={str(self.box.project): {"trust_level": "trusted"}},
        )
        self.box.env["SCRIPTED_KEY"] = "dummy"

    def call(self, tool, arguments):
        return Call(tool, arguments, namespace="mcp__cliworker")

    def write(self, name, text):
        return Call("apply_patch", f"*** Begin Patch\n*** Add File: {name}\n+{text}*** End Patch\n")

    def say(self, message, *flags):
        """Headless, in the same conversation until `chat` is reset."""
        resume = ["resume", self.chat] if self.chat else []
        # A model that Codex does not know is offered MCP tools directly, with no search.
        done = self._run("codex", "exec", "--json", "-m", "plain", *flags, *resume, message)
        self.chat = json.loads(done.stdout.splitlines()[0])["thread_id"]
        return done

    @contextmanager
    def open(self, *flags):
        with Terminal(self.box, "codex", *flags, "-m", "plain") as screen:
            screen.see("plain default")
            yield screen


@contextmanager
def open_stage(root, example_plugin):
    with ScriptedModel() as model, Sandbox(root, folders("claude") + folders("codex")) as box:
        levels = {"read": [], "edit": [], "full": []}
        fake = {"protocol": "acp", "command": agent.command(), "access": levels}
        box.configure({"cli": {"fake": fake}})
        box.env["PYTHONPATH"] = example_plugin
        harnesses = {kind.name: kind(box, model) for kind in (ClaudeCode, Codex)}
        for name, harness in harnesses.items():
            harness.set_up()
            assert box.json("install", name).get("installed")
        try:
            yield harnesses
        finally:
            end_codex_daemon(box)


def end_codex_daemon(box):
    """The one that this sandbox's Codex started, from a copy of itself in the sandbox."""
    for process in psutil.process_iter(["exe"]):
        if Path(process.info["exe"] or "").is_relative_to(box.home):
            with suppress(psutil.NoSuchProcess):
                process.kill()


def check(box, harness, **options):
    """What `doctor` would say of the bridge."""
    done = box.run(sys.executable, "-c", _CHECK, **options)
    assert done.returncode == 0, done.stderr
    return next(each for each in json.loads(done.stdout) if each["harness"] == harness)
