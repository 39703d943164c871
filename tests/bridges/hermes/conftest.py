import json
import os
import subprocess
import threading
from contextlib import ExitStack, suppress
from queue import Queue

import pytest
import yaml
from tests.bridges.parent import ROOT, open_stage

from cliworker.testing import pins
from cliworker.testing.sandbox import wait_until

PINS = ROOT / "adapters" / "hermes" / "tests" / "pins.toml"


@pytest.fixture
def stage(tmp_path, example_plugin):
    with open_stage(tmp_path, example_plugin, pins.path(PINS, "hermes")) as stage:
        model = {"provider": "custom", "default": "m1", "base_url": f"{stage.model.url}/v1"}
        config = {
            "model": {**model, "api_key": "dummy", "context_length": 200_000},
            "display": {"busy_input_mode": "queue"},
            "security": {"tirith_enabled": False, "allow_lazy_installs": False},
        }
        (stage.box.home / ".hermes").mkdir()
        (stage.box.home / ".hermes" / "config.yaml").write_text(yaml.safe_dump(config))
        stage.install("hermes")
        yield stage


@pytest.fixture
def start(stage):
    with ExitStack() as stack:

        def start(kind):
            hermes = {"classic": Classic, "tui": TerminalUi}[kind](stage)
            stack.callback(hermes.close)
            return hermes

        yield start


class Classic:
    """`hermes`, on a terminal."""

    def __init__(self, stage):
        import termios

        self._stage, self._said, self._screen, self._read_to = stage, None, b"", 0
        self._terminal, inside = os.openpty()
        termios.tcsetwinsize(inside, (50, 160))
        self._process = subprocess.Popen(
            [pins.program(PINS, "hermes"), "chat"],
            env={**stage.box.env, "TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"},
            cwd=stage.box.project,
            start_new_session=True,
            **dict.fromkeys(["stdin", "stdout", "stderr"], inside),
        )
        os.close(inside)
        threading.Thread(target=self._read, daemon=True).start()
        self.wait_for("❯")

    def say(self, text):
        self.wait_until_idle()
        self.press(text)
        self.wait_for(text.split()[-1])
        self.press("\r")
        self._said = text

    def press(self, keys):
        os.write(self._terminal, keys.encode())

    def wait_for(self, text):
        found = wait_until(lambda: self._screen.find(text.encode(), self._read_to) + 1)
        self._read_to = found

    def wait_until_idle(self):
        if self._said:
            self._said = None
            self.wait_for("╰")

    def new_conversation(self):
        self.say("/new now")
        self._said = None
        self.wait_for("New session")

    def close(self):
        self._process.kill()
        self._process.wait()
        os.close(self._terminal)
        print(self._screen.decode(errors="replace")[-3000:])

    def _read(self):
        with suppress(OSError):
            while chunk := os.read(self._terminal, 65536):
                self._screen += chunk


class TerminalUi:
    """The server behind `hermes --tui` and the desktop app. We play their window."""

    def __init__(self, stage):
        self._stage, self._busy = stage, False
        self._replies, self._ends, self._dialogs = Queue(), Queue(), Queue()
        self._process = subprocess.Popen(
            [pins.python(PINS, "hermes"), "-m", "tui_gateway.entry"],
            env=stage.box.env,
            cwd=stage.box.project,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        threading.Thread(target=self._read, daemon=True).start()
        self.new_conversation()

    def new_conversation(self):
        self.wait_until_idle()
        created = self.request("session.create", cwd=str(self._stage.box.project))
        self.window, self.session = created["session_id"], created["stored_session_id"]

    def resume(self, session):
        self.window = self.request("session.resume", session_id=session)["session_id"]

    def say(self, text):
        self.wait_until_idle()
        self.request("prompt.submit", session_id=self.window, text=text)
        self._busy = True

    def wait_until_idle(self):
        if self._busy:
            self._busy = False
            self.wait_for_a_turn_to_end()

    def wait_for_a_turn_to_end(self):
        self._ends.get(timeout=60)

    def wait_for_its_end(self):
        return self._process.wait(60)

    def look(self):
        self._dialog = self._dialogs.get(timeout=60)
        return self._dialog

    def choose(self, beginning):
        choices = (each for each in self._dialog["choices"] if each.startswith(beginning))
        answer = next(choices, beginning)
        self.request("clarify.respond", request_id=self._dialog["request_id"], answer=answer)

    def request(self, method, **params):
        message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        print(json.dumps(message), file=self._process.stdin, flush=True)
        reply = self._replies.get(timeout=60)
        assert "error" not in reply
        return reply["result"]

    def close(self):
        self._process.kill()
        self._process.wait()
        self._process.stdin.close()

    def _read(self):
        events = {"message.complete": self._ends, "clarify.request": self._dialogs}
        with self._process.stdout as lines:
            for message in map(json.loads, lines):
                if "id" in message:
                    self._replies.put(message)
                elif queue := events.get(message["params"]["type"]):
                    queue.put(message["params"]["payload"])
