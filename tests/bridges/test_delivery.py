"""A process that is killed as it delivers a notice loses nothing."""

import json
import os
import signal
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from cliworker.home import Home
from cliworker.store.api import Store
from cliworker.testing.agent import say, script, wait_for_file
from cliworker.testing.sandbox import wait_until

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs SIGPIPE")

ENDED = "Worker fake-1 ended run 1: completed"
# The kernel then kills it, with no chance to tidy up, when it writes to a pipe that nobody reads.
MORTAL = "import signal, sys; signal.signal(signal.SIGPIPE, signal.SIG_DFL); "
COMMAND = "from cliworker.commands.main import main; main()"
BRIDGE = "from cliworker.bridges.plugin.entry import main; main(*sys.argv[1:])"


class Chat:
    """A conversation of Claude Code's, whose one worker has ended unheard."""

    def __init__(self, box):
        self.box, self.home = box, Home.at(str(box.cliworker_home))
        self.env = box.env | {"CLAUDE_CODE_SESSION_ID": "one", "CLAUDE_PID": str(os.getpid())}
        prompt = script(wait_for_file("go"), say("News."))
        box.json("run", "fake", prompt, "--detach", env=self.env)
        (box.project / "go").touch()
        box.json("status", "fake-1", "--wait")

    def spawn(self, program, *arguments):
        command = [sys.executable, "-c", MORTAL + program, *arguments]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        return subprocess.Popen(command, env=self.env, cwd=self.box.project, text=True, **pipes)

    def bridge(self, role):
        return self.spawn(BRIDGE, role, "claude", self.home.config, self.home.state)

    def stored(self):
        with closing(Store(Path(self.home.state, "cliworker.db"))) as store:
            return store.notices.pending("claude:one")


def send(process, **message):
    print(json.dumps(message), file=process.stdin, flush=True)


def status_command(chat):
    return chat.spawn(COMMAND, "status", "fake-1", "--wait"), lambda process: None


def monitor(chat):
    return chat.bridge("monitor"), lambda process: None


def prompt_hook(chat):
    def prompt(process):
        event = {"hook_event_name": "UserPromptSubmit", "session_id": "one", "prompt": "Well?"}
        send(process, **event, cwd=str(chat.box.project))
        process.stdin.close()

    return chat.bridge("hook"), prompt


def mcp_server(chat):
    def call(process):
        params = {"name": "cliworker_status", "arguments": {"worker": "fake-1", "wait": 60}}
        send(process, jsonrpc="2.0", method="notifications/initialized")
        send(process, jsonrpc="2.0", id=2, method="tools/call", params=params)

    server = chat.bridge("mcp")
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}}
    hello["clientInfo"] = {"name": "claude-code", "version": "1"}
    send(server, jsonrpc="2.0", id=1, method="initialize", params=hello)
    server.stdout.readline()
    return server, call


@pytest.mark.parametrize("bearer", [status_command, monitor, prompt_hook, mcp_server])
def test_it_comes_again_after_a_kill_and_then_never_again(box, bearer):
    chat = Chat(box)
    process, ask = bearer(chat)
    with process:
        process.stdout.close()
        ask(process)
        assert process.wait(60) == -signal.SIGPIPE
    assert [ENDED in notice.headline for notice in chat.stored()] == [True]

    process, ask = bearer(chat)
    with process:
        try:
            ask(process)
            assert any("News." in line for line in process.stdout)
            wait_until(lambda: not chat.stored())
        finally:
            process.kill()
