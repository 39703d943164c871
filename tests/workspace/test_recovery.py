"""A real process is killed before each thing that it does to a file, in turn."""

import itertools
import signal
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL and fork")

# Forks for each line that it reads, so that Python starts only once.
VICTIM = """
import os, signal, sys
from pathlib import Path
from cliworker.workspace.api import Workspaces

def die_at(remaining):
    def hook(event, args):
        nonlocal remaining
        opens = event == "open" and (args[2] & (os.O_WRONLY | os.O_RDWR) or "/new/" in str(args[0]))
        if opens or event in ("os.rename", "os.remove", "os.rmdir", "os.symlink", "os.chmod"):
            if (remaining := remaining - 1) < 0:
                os.kill(os.getpid(), signal.SIGKILL)
    sys.addaudithook(hook)

for line in sys.stdin:
    point, call = line.split(" ", 1)
    if not (child := os.fork()):
        workspaces, env = Workspaces(Path(sys.argv[1])), os.environ
        die_at(int(point))
        eval(call)
        os._exit(0)
    print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
"""
FIRST = {"a": "1", "gone/x": "1", "swap": "1", "z": "1"}
EDITS = {"a": "2", "gone": None, "swap/in": Path("../a"), "z": ("x", b"2")}


@pytest.fixture
def killed(root, env):
    """Makes a call that dies at the given point. False if it ended before that."""
    command = [sys.executable, "-c", VICTIM, root]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, env=env, text=True, **pipes) as victim:

        def call(point, expression):
            print(point, expression, file=victim.stdin, flush=True)
            status = int(victim.stdout.readline())
            assert status in (0, -signal.SIGKILL)
            return status != 0

        yield call


def interrupted_undos(project, killed):
    """For each point: a folder whose undo died there, and its files before and after an undo."""
    for point in itertools.count():
        folder = project.at(str(point)).write(FIRST)
        undone = folder.read()
        before, after = folder.turn(EDITS)
        done = folder.read()
        call = f"workspaces.transplant(Path({str(folder.path)!r}), {after!r}, {before!r}, env)"
        if not killed(point, call):
            return
        yield folder, done, undone


def test_a_killed_undo_ends_as_before_or_as_after(project, workspaces, root, killed):
    outcomes = set()
    for folder, done, undone in interrupted_undos(project, killed):
        halfway = folder.read() not in (done, undone)
        workspaces.recover()
        assert folder.read() in (done, undone)
        assert not list(root.glob("journals/*"))
        outcomes.add((halfway, folder.read() == undone))
    assert outcomes == {(False, False), (False, True), (True, True)}


def test_recovery_keeps_edits_made_since_even_if_it_is_killed_too(project, killed):
    outcomes = set()
    for folder, done, undone in interrupted_undos(project, killed):
        folder.write({"z": "mine"})
        next(n for n in itertools.count(1, 2) if not killed(n, "workspaces.recover()"))
        assert folder.read() in ({**done, "z": b"mine"}, {**undone, "z": b"mine"})
        outcomes.add(folder.read()["a"])
    assert outcomes == {b"1", b"2"}


def test_a_killed_apply_loses_no_work_and_carries_none_twice(project, workspaces, env, killed):
    outcomes = set()
    for point in itertools.count():
        name, folder = str(point), project.at(str(point)).write({"a": "1", "b": "1"})
        old, new = folder.read(), folder.isolate(name).write({"a": "2", "b": None}).read()
        if not killed(point, f"workspaces.apply({name!r}, env)"):
            break
        workspaces.recover()
        outcome = (folder.read(), len(workspaces.unapplied(name, env)))
        assert outcome in ((old, 2), (new, 0))
        outcomes.add(outcome[1])
    assert outcomes == {0, 2}
