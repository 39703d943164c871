import json
import sys

import anyio
import pytest
from tests.bridges.mcp.client import connect

from cliworker.testing.agent import say, script, wait_for_file
from cliworker.testing.sandbox import wait_until

pytestmark = pytest.mark.anyio


async def test_a_notice_that_cannot_be_queued_rides_on_the_next_prompt_once(box):
    def prompt(text):
        event = {"hook_event_name": "UserPromptSubmit", "session_id": "t", "prompt": text}
        home = [box.cliworker_home / "config.toml", box.cliworker_home / "state"]
        enter = "import sys; from cliworker.bridges.plugin.entry import main; main(*sys.argv[1:])"
        given = json.dumps({**event, "cwd": str(box.project)})
        return box.run(sys.executable, "-c", enter, "hook", "codex", *home, input=given).stdout

    # This Codex has no home, so there is nowhere to run `codex queue`.
    async with connect(box, name="codex-mcp-client") as chat:
        await chat.start(script(wait_for_file("go"), say("News.")), wait=0, meta={"threadId": "t"})
        (box.project / "go").touch()
        heard = await anyio.to_thread.run_sync(wait_until, lambda: prompt("Well?"))
    assert "Worker fake-1 ended run 1: completed" in heard
    assert "News." in heard
    assert prompt("And now?") == ""
