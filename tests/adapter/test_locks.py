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


def test_only_a_lock_whose_process_has_ended_here_is_released(tmp_path):
    with subprocess.Popen([sys.executable, "-c", ""]) as ended:
        pass
    lock(tmp_path, "before", ended.pid)
    lock(tmp_path, "held", os.getpid())
    lock(tmp_path, "elsewhere", ended.pid, "another-machine")
    save(tmp_path / "locks" / "half-made.lock" / "meta.json", "")
    at_close = []
    locks.leave_none_behind(SimpleNamespace(on_close=at_close.append), tmp_path)
    assert not (tmp_path / "locks" / "before.lock").exists()
    lock(tmp_path, "ours", ended.pid)
    at_close[0]()
    assert {it.stem for it in tmp_path.glob("locks/*")} == {"held", "elsewhere", "half-made"}
