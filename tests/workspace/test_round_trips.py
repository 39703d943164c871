"""Over random trees and edits, no byte is lost."""

import itertools
import os
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX files")

ODD = ["a b", "文", '-"\n\\', ":*"] + [os.fsdecode(b"\xff")] * (sys.platform == "linux")
PATHS = st.lists(st.sampled_from(["a", "b"] * 3 + ODD), min_size=1, max_size=3).map("/".join)
LINES = st.lists(st.sampled_from([b"one\n", b"two\r\n", b"$Id$\n", b"\xff\r", b"\0"]), max_size=5)
BYTES = LINES.map(b"".join)
LINKS = st.sampled_from(["a", "..", "nowhere"]).map(Path)
TREES = st.dictionaries(PATHS, BYTES | st.tuples(st.just("x"), BYTES) | LINKS | st.none())
seeded = settings(
    max_examples=40, derandomize=True, deadline=None, suppress_health_check=[*HealthCheck]
)
numbers = itertools.count()


def fresh(project, files):
    return project.at(str(next(numbers))).write({**files, ".gitattributes": "* text ident\n"})


@seeded
@given(first=TREES, edits=TREES)
def test_undo_then_redo(project, first, edits):
    folder = fresh(project, first)
    old = folder.read()
    before, after = folder.turn(edits)
    new = folder.read()
    differing = {path for path in {*old, *new} if old.get(path) != new.get(path)}
    assert len(folder.changed(before, after)) == len(differing)
    assert len(folder.workspaces.diff(folder.path, before, after)) == len(differing)
    folder.write({"mine": "kept"}).transplant(after, before)
    assert folder.read() == {**old, "mine": b"kept"}
    folder.transplant(before, after)
    assert folder.read() == {**new, "mine": b"kept"}


@seeded
@given(first=TREES, turns=st.lists(TREES, min_size=1, max_size=2))
def test_isolate_then_apply(project, workspaces, env, first, turns):
    folder = fresh(project, first)
    copy = folder.isolate(folder.path.name)
    assert copy.read() == folder.read()
    folder.write({"mine": "kept"})
    for edits in turns:
        copy.write(edits)
        assert workspaces.unapplied(folder.path.name, env) == workspaces.apply(
            folder.path.name, env
        )
        assert folder.read() == {**copy.read(), "mine": b"kept"}
