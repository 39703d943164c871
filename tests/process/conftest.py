import os
import sys
import uuid

import anyio
import pytest
from anyio.streams.buffered import BufferedByteReceiveStream

from cliworker.process import tree as trees
from cliworker.process.survivors import identify_process


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
def marker():
    return uuid.uuid4().hex


@pytest.fixture
async def start(tmp_path, marker):
    """Starts a tree that is ended after the test."""
    started = []

    async def start(*argv, env=os.environ, cwd=tmp_path):
        started.append(await trees.start(argv, cwd=cwd, env=env, marker=marker))
        return started[-1]

    yield start
    for tree in started:
        await tree.end()


@pytest.fixture
def read_processes():
    """Reads a line of pids."""

    async def read(stream):
        with anyio.fail_after(30):
            line = await BufferedByteReceiveStream(stream).receive_until(b"\n", 1000)
        processes = [identify_process(int(pid)) for pid in line.split()]
        assert processes
        assert all(processes)
        return processes

    return read


@pytest.fixture
def until():
    async def until(condition):
        with anyio.fail_after(30):
            while not condition():
                await anyio.sleep(0.01)

    return until


UNRULY = """
import os, signal, subprocess, sys, time
def sleeper(**options):
    return subprocess.Popen(["/bin/sleep", "300"], **options).pid
signal.signal(signal.SIGTERM, signal.SIG_IGN)
reader, writer = os.pipe()
if not os.fork():
    hidden = {"env": {}} if sys.platform == "linux" else {}
    os.write(writer, b"%d" % sleeper(start_new_session=True, **hidden))
    os._exit(0)
os.wait()
print(os.getpid(), sleeper(), sleeper(start_new_session=True), int(os.read(reader, 20)), flush=True)
time.sleep(300)
"""


@pytest.fixture
def unruly():
    """Prints four pids: its own, a helper's, a new session's and a daemon's. All ignore TERM."""
    return [sys.executable, "-I", "-S", "-c", UNRULY]
