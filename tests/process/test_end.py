import dataclasses
import os
import signal
import subprocess
import sys
import time

import anyio
import psutil
import pytest

from cliworker.process.survivors import Sweep, identify_process
from cliworker.process.tree import MARKER, end_marked

pytestmark = [pytest.mark.anyio, pytest.mark.skipif(sys.platform == "win32", reason="uses signals")]


def living(processes):
    return [process for process in processes if process.alive()]


async def test_end_leaves_nothing_within_the_limit(start, unruly, read_processes):
    tree = await start(*unruly)
    processes = [*await read_processes(tree.stdout), identify_process(tree.keeper_pid)]
    began = time.monotonic()
    assert await tree.end() == []
    assert time.monotonic() - began < 1.5
    assert living(processes) == []
    assert tree.returncode == -signal.SIGKILL


async def test_the_cli_saves_its_session_before_its_helpers_go(start, read_processes):
    script = "trap 'kill -0 $! && echo saved; exit 7' TERM; sleep 300 & echo $$; wait"
    tree = await start("sh", "-c", script)
    [cli] = await read_processes(tree.stdout)
    os.kill(cli.pid, signal.SIGSTOP)
    await tree.end()
    assert await tree.stdout.receive() == b"saved\n"
    assert await tree.wait() == 7


async def test_end_is_shielded_and_can_be_repeated_at_once(start, unruly, read_processes):
    tree = await start(*unruly)
    processes = await read_processes(tree.stdout)
    left = []

    async def end():
        left.append(await tree.end() + living(processes))

    async with anyio.create_task_group() as group:
        for _ in range(3):
            group.start_soon(end)
        group.cancel_scope.cancel()
    await end()
    assert left == [[]] * 4


@pytest.mark.parametrize("fate", ["SIGSTOP", "SIGKILL", "SIGTERM"])
async def test_end_works_whatever_befell_the_keeper(start, unruly, read_processes, fate):
    tree = await start(*unruly)
    processes = [*await read_processes(tree.stdout), identify_process(tree.keeper_pid)]
    os.kill(tree.keeper_pid, getattr(signal, fate))
    assert await tree.end() == []
    assert living(processes) == []


async def test_a_keeper_that_stays_suspended_is_replaced(start, unruly, read_processes, until):
    tree = await start(*unruly)
    processes = [*await read_processes(tree.stdout), identify_process(tree.keeper_pid)]
    async with anyio.create_task_group() as group:
        group.start_soon(tree.end)
        await anyio.wait_all_tasks_blocked()
        os.kill(tree.keeper_pid, signal.SIGSTOP)
    assert living(processes[:-1]) == []
    await until(lambda: not living(processes))


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a marker names one tree")
async def test_a_killed_keeper_ends_its_own_tree_only(start, unruly, read_processes, until):
    doomed, other = await start(*unruly), await start(*unruly)
    processes, others = await read_processes(doomed.stdout), await read_processes(other.stdout)
    os.kill(doomed.keeper_pid, signal.SIGKILL)
    assert await doomed.wait() == -signal.SIGKILL
    assert living(processes) == []
    assert living(others) == others


async def test_a_tree_that_keeps_forking_is_ended(start):
    hop = (
        "import os, signal, time; signal.signal(15, signal.SIG_IGN); print(flush=True)\n"
        "if os.fork(): time.sleep(300)\n"
        "for _ in range(5000):\n"
        "    if os.fork(): os._exit(0)\n"
        "    os.setsid(); time.sleep(0.002)\n"
    )
    tree = await start(sys.executable, "-I", "-S", "-c", hop)
    await tree.stdout.receive()
    keeper = identify_process(tree.keeper_pid)
    assert await tree.end() == []
    assert not keeper.alive()
    assert "clear" in tree._reports


async def test_unread_output_outlasts_the_end_but_its_pipes_do_not(start, until):
    await (await start("true")).end()
    descriptors = psutil.Process().num_fds()
    # More than asyncio buffers before it stops reading, so some is still in the pipe.
    tree = await start("sh", "-c", "head -c 140000 /dev/zero; echo written >&2; sleep 300")
    await tree.stderr.receive()
    await tree.end()
    await until(lambda: psutil.Process().num_fds() <= descriptors)
    assert b"".join([chunk async for chunk in tree.stdout]) == bytes(140000)


async def test_strays_are_commands_and_not_helpers(start, unruly, read_processes):
    tree = await start(*unruly)
    _cli, _helper, *commands = await read_processes(tree.stdout)
    assert sorted(tree.strays()) == sorted(command.pid for command in commands)
    await tree.end()
    assert tree.strays() == []


async def test_an_orphan_in_the_clis_session_is_a_stray(start, read_processes):
    tree = await start("sh", "-c", "echo $(sleep 300 >/dev/null & echo $!); read line")
    [orphan] = await read_processes(tree.stdout)
    assert tree.strays() == [orphan.pid]


@pytest.fixture
def sleeper():
    started = []

    def start(env):
        started.append(subprocess.Popen(["/bin/sleep", "300"], env=env))
        return identify_process(started[-1].pid)

    yield start
    for process in started:
        process.kill()
        process.wait()


async def test_end_marked_takes_exactly_that_marker(sleeper, marker):
    marked, other = sleeper({MARKER: marker}), sleeper({MARKER: marker + "0"})
    assert await end_marked(marker) == []
    assert living([marked, other]) == [other]


async def test_what_will_not_die_is_named(sleeper):
    process = sleeper({})
    ignored = []
    survivors = await Sweep(lambda: [process.pid], ignored.append, ignored.append).run(0.05)
    assert [(survivor.pid, survivor.name) for survivor in survivors] == [(process.pid, "sleep")]


async def test_a_zombie_or_a_reused_pid_is_not_alive(sleeper, until):
    process = sleeper({})
    assert process.alive()
    assert not dataclasses.replace(process, started=process.started - 1).alive()
    os.kill(process.pid, signal.SIGKILL)
    await until(lambda: psutil.Process(process.pid).status() == psutil.STATUS_ZOMBIE)
    assert not process.alive()
