import json
import os
import signal
import sys

import anyio
import psutil
import pytest
from tests.bridges.mcp.client import codex_call, connect

from cliworker.testing.agent import say, script, wait_for_file
from cliworker.testing.sandbox import is_alive, wait_until

pytestmark = pytest.mark.anyio

ENDED = "Worker fake-1 ended run 1: completed"
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs a shell script")


async def until(predicate):
    return await anyio.to_thread.run_sync(wait_until, predicate)


def prompt(box, text):
    event = {"hook_event_name": "UserPromptSubmit", "session_id": "t", "prompt": text}
    home = [box.cliworker_home / "config.toml", box.cliworker_home / "state"]
    enter = "import sys; from cliworker.bridges.plugin.entry import main; main(*sys.argv[1:])"
    given = json.dumps({**event, "cwd": str(box.project)})
    return box.run(sys.executable, "-c", enter, "hook", "codex", *home, input=given).stdout


async def end_a_run(box, chat):
    await chat.start(script(wait_for_file("go"), say("News.")), wait=0, meta=codex_call(box))
    (box.project / "go").touch()


async def catch_the_courier(box, chat):
    """Returns it while its `codex queue` waits for the file `gate`."""
    (codex := box.tmp / "codex").write_text(
        '#!/bin/sh\ncd "$TMPDIR"; echo $PPID >> couriers\n'
        'until [ -e gate ]; do sleep 0.05; done; echo "$3" >> queued\n'
    )
    codex.chmod(0o755)
    (couriers := box.tmp / "couriers").touch()
    await end_a_run(box, chat)
    return psutil.Process(int(await until(couriers.read_text)))


def codex_server(box):
    return connect(
        box, name="codex-mcp-client", env={"PATH": f"{box.tmp}{os.pathsep}{box.env['PATH']}"}
    )


async def test_a_notice_that_cannot_be_queued_rides_on_the_next_prompt_once(box):
    async with codex_server(box) as chat:  # There is no `codex` to run.
        await end_a_run(box, chat)
        heard = await until(lambda: prompt(box, "Well?"))
    assert ENDED in heard
    assert "News." in heard
    assert prompt(box, "And now?") == ""


@posix_only
async def test_a_server_that_is_killed_while_it_queues_does_not_queue_twice(box):
    async with codex_server(box) as chat:
        courier = await catch_the_courier(box, chat)
        courier.parent().kill()
    async with codex_server(box) as chat:
        assert ENDED not in await chat.call("status", meta=codex_call(box))
        (box.tmp / "gate").touch()
        await until(lambda: not is_alive(courier.pid))
    assert prompt(box, "Well?") == ""
    assert (box.tmp / "couriers").read_text().split() == [str(courier.pid)]
    assert (box.tmp / "queued").read_text().count(ENDED) == 1


@posix_only
async def test_a_notice_whose_queueing_is_killed_comes_with_the_next_prompt(box):
    async with codex_server(box) as chat:
        os.killpg((await catch_the_courier(box, chat)).pid, signal.SIGKILL)
        assert ENDED in await until(lambda: prompt(box, "Well?"))
    assert prompt(box, "And now?") == ""
