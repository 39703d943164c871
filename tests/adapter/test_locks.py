import os
import socket
import subprocess
import sys
from types import SimpleNamespace

from cliworker.adapter import locks
from cliworker.testing.files import save


def lock(state, name, pid, hostname=None):
    owner = {"pid": pid, "hostname": hostname or socket.gethostname()}
    save(state / "locks" / f"{name}.lock" / "meta.json", owner)


def until_its_input_closes():
    return subprocess.Popen([sys.executable, "-c", "open(0).read()"], stdin=subprocess.PIPE)


def test_only_a_lock_whose_process_ends_with_the_launch_is_released(tmp_path):
    with until_its_input_closes() as unseen:
        lock(tmp_path, "in-a-container", unseen.pid)
    lock(tmp_path, "held", os.getpid())
    save(tmp_path / "locks" / "half-made.lock" / "meta.json", "")
    before, after = [], []
    launch = SimpleNamespace(before_close=before.append, on_close=after.append)
    locks.leave_none_behind(launch, tmp_path)
    with until_its_input_closes() as ours:
        before[0]()
        lock(tmp_path, "ours", ours.pid)
        lock(tmp_path, "elsewhere", ours.pid, "another-machine")
    after[0]()
    left = {it.stem for it in tmp_path.glob("locks/*")}
    assert left == {"in-a-container", "held", "elsewhere", "half-made"}
