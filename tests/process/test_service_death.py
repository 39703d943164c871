"""A service in a process of its own, which can adopt orphans and be killed."""

import os
import signal
import sys

import anyio
import psutil
import pytest

from cliworker.process.tree import end_marked

pytestmark = [pytest.mark.anyio, pytest.mark.skipif(sys.platform == "win32", reason="uses signals")]

SERVICE = """
import sys, anyio, pathlib
from cliworker.process import tree

async def main():
    tree.adopt_orphans()
    own = await anyio.open_process(["sh", "-c", "read line; exit 5"], start_new_session=True)
    worker = await tree.start(sys.argv[2:], cwd=pathlib.Path("/"), env={}, marker=sys.argv[1])
    pids = (await worker.stdout.receive()).decode()
    print(worker.keeper_pid, pids, end="", flush=True)
    await worker.wait()
    await worker.end()
    await own.stdin.aclose()
    print(await own.wait(), flush=True)
    await anyio.sleep(300)

anyio.run(main)
"""


@pytest.fixture
async def service(marker, unruly):
    async with await anyio.open_process(
        [sys.executable, "-c", SERVICE, marker, *unruly]
    ) as process:
        yield process
        if process.returncode is None:
            process.kill()


@pytest.mark.parametrize("suspended", [False, True] if sys.platform == "linux" else [False])
async def test_killing_the_service_ends_the_tree(service, read_processes, until, suspended):
    processes = await read_processes(service.stdout)
    for process in processes if suspended else []:
        os.kill(process.pid, signal.SIGSTOP)
    service.kill()
    await service.wait()
    await until(lambda: not any(process.alive() for process in processes))


async def test_the_service_reaps_a_dead_keepers_tree_and_not_its_own_child(service, read_processes):
    keeper, *processes = await read_processes(service.stdout)
    os.kill(keeper.pid, signal.SIGKILL)
    assert int(await service.stdout.receive()) == 5
    assert not any(process.alive() for process in processes)
    assert psutil.Process(service.pid).children() == []


async def test_a_later_service_ends_the_tree_if_both_were_killed(service, read_processes, marker):
    keeper, *processes = await read_processes(service.stdout)
    service.send_signal(signal.SIGSTOP)
    os.kill(keeper.pid, signal.SIGKILL)
    service.kill()
    await service.wait()
    assert all(process.alive() for process in processes)
    assert await end_marked(marker) == []
    assert not any(process.alive() for process in processes)
