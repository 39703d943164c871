import os
import socket
import subprocess
import sys

import pytest

from cliworker.process.peer import Peer, identify, inside_worker

pytestmark = pytest.mark.anyio
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX processes")


@posix_only
def test_the_kernel_names_the_peer(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    connect = "import socket; s = socket.socket(socket.AF_UNIX); s.connect('s'); s.recv(1)"
    with socket.socket(socket.AF_UNIX) as server:
        server.bind("s")
        server.listen()
        with (
            subprocess.Popen([sys.executable, "-c", connect]) as client,
            server.accept()[0] as sock,
        ):
            assert identify(sock) == Peer(client.pid, same_user=True)
            monkeypatch.setattr(os, "geteuid", lambda: os.getuid() + 1)
            assert identify(sock) == Peer(client.pid, same_user=False)


def test_nobody_vouches_for_a_tcp_peer():
    with (
        socket.create_server(("127.0.0.1", 0)) as server,
        socket.create_connection(server.getsockname()) as client,
    ):
        assert identify(client) == Peer(None, same_user=False)


@posix_only
async def test_every_descendant_is_inside_and_nobody_else(start, unruly, read_processes):
    processes = await read_processes((await start(*unruly)).stdout)
    assert all(inside_worker(process.pid) for process in processes)
    assert not inside_worker(os.getpid())
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as client:
        assert not inside_worker(client.pid)


async def test_a_vanished_peer_is_inside_only_while_there_are_workers(start, until):
    with subprocess.Popen([sys.executable, "-c", ""]) as gone:
        pass
    tree = await start(sys.executable, "-c", "input()")
    assert inside_worker(gone.pid)
    await tree.end()
    await until(lambda: not inside_worker(gone.pid))
