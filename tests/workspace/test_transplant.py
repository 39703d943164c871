import os
import sys
from pathlib import Path

import pytest

from cliworker.model.errors import Conflict, Refused
from cliworker.workspace import limits

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX files")


def test_undo_and_redo_keep_the_persons_own_edits(project):
    project.write({"a": "1\r\n2\r\n3\r\n4\r\n5", "gone": "g\n"})
    before, after = project.turn({"a": "w\r\n2\r\n3\r\n4\r\n5", "gone": None, "new/f": "n\n"})
    edited = project.write({"a": "w\r\n2\r\n3\r\n4\r\nme", "mine": "m"}).read()
    assert [tuple(dict(change).values()) for change in project.transplant(after, before)] == [
        ("a", "modified", 1, 1),
        ("gone", "added", 1, 0),
        ("new/f", "deleted", 0, 1),
    ]
    assert project.read() == {"a": b"1\r\n2\r\n3\r\n4\r\nme", "gone": b"g\n", "mine": b"m"}
    assert not (project.path / "new").exists()
    assert project.transplant(after, before) == []
    project.transplant(before, after)
    assert project.read() == edited


@pytest.mark.parametrize(
    ("first", "worker", "person"),
    [
        ({"x": "1"}, {"x": "2"}, {"x": "3"}),
        ({"x": b"\0\n1\n2\n3\n4"}, {"x": b"\0w\n1\n2\n3\n4"}, {"x": b"\0w\n1\n2\n3\nme"}),
        ({}, {"x": "2"}, {"x": "3"}),
        ({"x": "1"}, {"x": "2"}, {"x": None}),
        ({"x": "1"}, {"x": None}, {"x": "3"}),
        ({"x": "1"}, {"x": None}, {"x/inner": "3"}),
        ({"x": "1"}, {"x": None}, {"x/a.log": "3", ".gitignore": "*.log"}),
        ({"x": "1"}, {"x": None}, {"x": "secret", ".gitignore": "x"}),
        ({}, {"x": "2"}, {".gitignore": "x"}),
    ],
)
def test_a_conflict_changes_nothing_and_names_the_file(project, root, first, worker, person):
    before, after = project.write(first).turn({"a": "innocent", **worker})
    present = project.write(person).read()
    with pytest.raises(Conflict, match=": x") as conflict:
        project.transplant(after, before)
    assert conflict.value.paths == ["x"]
    assert project.read() == present
    assert not list(root.glob("journals/*"))


def test_a_file_too_large_to_store_is_not_overwritten(project):
    before, after = project.write({"x": "1"}).turn({"x": "2"})
    os.truncate(project.path / "x", limits.FILE_BYTES + 1)
    with pytest.raises(Conflict, match="could not be measured"):
        project.transplant(after, before)


@posix
def test_nothing_is_written_or_deleted_through_a_link(project):
    outside = project.at("../outside").write({"added": "2"})
    before, after = project.write({"d/old": "1"}).turn({"d/old": None, "d/added": "2"})
    project.write({"d": outside.path})
    with pytest.raises(Conflict) as conflict:
        project.transplant(after, before)
    assert conflict.value.paths == ["d/old"]
    assert project.transplant(after, before, ["d/added"]) == []
    assert outside.read() == {"added": b"2"}


def test_paths_choose_what_is_undone(project):
    before, after = project.turn({"d/a": "", "d/b": "", "dd": "", "*": ""})
    project.transplant(after, before, ["d", "*"])
    assert project.read() == {"dd": b""}


@pytest.mark.parametrize(("path", "why"), [("typo", "did not change"), ("../a", "is outside")])
def test_a_wrong_path_is_refused(project, path, why):
    before, after = project.turn({"a": ""})
    with pytest.raises(Refused, match=why):
        project.transplant(after, before, ["a", path])
    assert project.read() == {"a": b""}


@posix
def test_permissions_stay_and_a_mode_change_merges_with_an_edit(project):
    before, after = project.write({"d/a": "1"}).turn({"d/a": ("x", b"1")})
    project.run("printf 2 > d/a && chmod 750 d/a")
    project.transplant(after, before)
    assert project.read() == {"d/a": b"2"}
    assert (project.path / "d/a").stat().st_mode & 0o777 == 0o640


@posix
def test_a_file_that_cannot_be_written_puts_the_others_back(project, unprivileged):
    first = {"a": "1", "b": Path("a"), "locked/z": "1"}
    before, after = project.write(first).turn({"a": "2", "b": None, "c/d": "", "locked/z": "2"})
    present = project.read()
    project.run("chmod 500 locked")
    output = unprivileged(f"""
        try:
            workspaces.transplant(project, {after!r}, {before!r}, env)
        except Refused as refusal:
            print(refusal)
    """)
    assert "nothing was changed" in output
    assert project.read() == present
