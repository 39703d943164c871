import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from cliworker.workspace import limits
from cliworker.workspace.api import Workspaces

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX files")
linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")


def test_nothing_is_created_before_it_is_needed(workspaces, root):
    workspaces.recover()
    workspaces.prune({})
    assert not root.exists()


def test_changes_have_a_status_and_line_counts(project, workspaces):
    project.write({"edit": "a\nb\n", "gone": "x\n", "image": b"\0a", "same": "s"})
    before, after = project.turn({"edit": "a\nc\nd\n", "gone": None, "image": b"\0b", "d/新": ""})
    assert [tuple(dict(c).values()) for c in workspaces.changes(project.path, before, after)] == [
        ("d/新", "added", 0, 0),
        ("edit", "modified", 2, 1),
        ("gone", "deleted", 0, 1),
        ("image", "modified", None, None),
    ]


@posix
def test_diff_is_keyed_by_path_and_takes_files_or_folders(project, workspaces):
    project.write({"a": "old\n", "d/b": "x\n", "z\nz": "diff --git a/q b/q\n"})
    turn = project.turn({"a": Path("d"), "d/b": "y\n", "z\nz": "new\n"})
    diff = workspaces.diff(project.path, *turn)
    assert list(diff) == ["a", "d/b", "z\nz"]
    assert "-old\n" in diff["a"]
    assert "new file mode 120000" in diff["a"]
    assert diff["d/b"].endswith("@@ -1 +1 @@\n-x\n+y\n")
    assert list(workspaces.diff(project.path, *turn, ["./d/", str(project.path / "a")])) == [
        "a",
        "d/b",
    ]


@linux
def test_a_name_that_is_not_utf8_survives_json_and_selects_its_file(project, workspaces):
    before, after = project.turn({os.fsdecode(b"caf\xe9"): b"\xe9\n", "other": ""})
    change = workspaces.changes(project.path, before, after)[0]
    assert json.loads(change.model_dump_json())["path"] == "caf\\xe9"
    json.dumps(workspaces.diff(project.path, before, after), ensure_ascii=False).encode()
    project.transplant(after, before, [change.path])
    assert project.read() == {"other": b""}


def test_an_unchanged_project_costs_one_process(project, mocker):
    project.commit({"a": "1", ".gitignore": "out/\n", "out/kept": "k"}).write({"out/junk": ""})
    project.at("nested").commit({"n": "1"})
    before = project.snapshot()
    started = mocker.spy(subprocess.Popen, "__init__")
    assert project.snapshot() == before
    assert project.changed(before, before) == {}
    assert started.call_count == 1


@pytest.mark.parametrize("backdated", [None, (1e9, 1e9)])
def test_an_edit_of_the_same_size_and_instant_is_seen(project, backdated):
    file = project.write({"a": "0"}).path / "a"
    os.utime(file, backdated)
    for digit in "12345":
        before, times = project.snapshot(), file.stat()
        file.write_text(digit)
        os.utime(file, ns=(times.st_atime_ns, times.st_mtime_ns))
        assert project.changed(before) == {"a": "modified"}


@posix
def test_the_projects_git_is_neither_run_nor_touched(project, workspaces, booby_trapped, env):
    git_dir = project.at(".git").read()
    original = b"one\r\n$Id$\nmixed\n\n\nend\n"
    project.write({"a.txt": original})
    before, after = project.turn({"a.txt": b"two" + original[3:]})
    workspaces.diff(project.path, before, after)
    project.write({"a.txt": b"two" + original[3:] + b"mine\r\n"}).transplant(after, before)
    project.isolate().write({"b.txt": "b\n"})
    workspaces.apply("w", env)
    workspaces.prune({}, grace=0)
    assert "+b\n" in workspaces.project_diff(project.path, env, None)
    assert project.read()["a.txt"] == original + b"mine\r\n"
    assert project.at(".git").read() == git_dir
    assert not booby_trapped.exists()


def test_the_callers_git_variables_are_not_followed(project, env, tmp_path):
    env |= {"GIT_INDEX_FILE": str(tmp_path / "index"), "GIT_DIR": str(tmp_path / "elsewhere")}
    assert project.changed(*project.turn({"a": "1"})) == {"a": "added"}
    assert not (tmp_path / "index").exists()


def test_a_linked_work_tree_is_measured(project):
    project.commit({"a": "1"}).run("git worktree add -q ../linked")
    project.write({".git/info/exclude": "private\n"})
    linked = project.at("../linked")
    assert linked.changed(*linked.turn({"a": "2", "private": ""})) == {"a": "modified"}


def test_submodules_and_nested_repositories_are_covered(project):
    project.at("../library").commit({"lib": "1", ".gitignore": "*.gen\n", "kept.gen": "1"})
    project.commit({"a": "1"}).run("git submodule -q add ../library sub && git init -q empty")
    project.at("nested").commit({"n": "1"}).at("deeper").commit({"d": "1"})
    edits = dict.fromkeys(["sub/lib", "sub/kept.gen", "nested/n", "nested/deeper/d"], "2")
    turn = project.turn({**edits, "empty/new": "", "sub/junk.gen": ""})
    assert project.changed(*turn) == {**dict.fromkeys(edits, "modified"), "empty/new": "added"}


def test_a_file_that_becomes_a_repository_is_followed(project):
    before = project.write({"x": "file"}).snapshot()
    project.write({"x/inner": "1"}).run("git init -q x")
    assert project.changed(before) == {"x": "deleted", "x/inner": "added"}


def test_snapshots_outlive_the_project(project, workspaces):
    turn = project.commit({"a": "1\n"}).turn({"a": "2\n"})
    project.path.rename(project.path.with_name("moved"))
    assert "-1\n+2\n" in workspaces.diff(project.path, *turn)["a"]
    assert "is gone" in workspaces.snapshot(project.path, project.env).unmeasured[0]


def test_our_own_state_is_left_out(project):
    state = project.path / "st[a]te"
    project.workspaces = Workspaces(state / "workspaces", state)
    project.write({".gitignore": "!*\n"})
    assert project.changed(*project.turn({"a": "", "st[a]te/db": ""})) == {"a": "added"}


@posix
def test_our_state_is_private(project, root):
    project.turn({"a": "secret"})
    assert [path for path in (root, *root.rglob("*")) if path.stat().st_mode & 0o077] == []


def test_a_file_past_the_limit_is_named_and_is_no_change(project, workspaces):
    before = project.write({"grows": "small"}).snapshot()
    os.truncate(project.path / "grows", limits.FILE_BYTES + 1)
    large = workspaces.snapshot(project.path, project.env)
    assert large.unmeasured == ("grows was not measured: it is larger than 64 MiB.",)
    assert project.changed(before, large.tree) == {}
    assert project.write({"grows": "shrunk"}).changed(large.tree) == {}


def test_a_folder_past_the_limit_is_refused_before_anything_is_read(project, workspaces, root):
    for number in range(limits.NEW_BYTES // limits.FILE_BYTES + 1):
        os.truncate(project.write({f"big/{number}": ""}).path / f"big/{number}", limits.FILE_BYTES)
    taken = workspaces.snapshot(project.path, project.env)
    assert taken.tree is None
    assert "too large" in taken.unmeasured[0]
    assert not list(root.glob("snapshots/*/objects/*"))


@pytest.mark.parametrize(("limit", "value"), [("NEW_FILES", 200), ("GLANCE_SECONDS", 0)])
def test_a_folder_of_too_many_files_is_given_up(project, workspaces, monkeypatch, limit, value):
    project.write({f"{number}/file": "" for number in range(500)})
    monkeypatch.setattr(limits, limit, value)
    assert "too large" in workspaces.snapshot(project.path, project.env).unmeasured[0]


def test_many_files_are_stored_exactly(project):
    files = {f"{number % 7}/{number}": b"%d\r\n" % number for number in range(300)}
    before, after = project.write(files).turn(dict.fromkeys(files))
    project.transplant(after, before)
    assert project.read() == files


@posix
def test_odd_files_are_named(project, workspaces):
    project.write({"pipe": "", ".GIT/x": ""} if sys.platform == "linux" else {"pipe": ""})
    before = project.snapshot()
    os.mkfifo(project.write({"pipe": None}).path / "pipe")
    taken = workspaces.snapshot(project.path, project.env)
    assert "pipe was not measured: it is not a regular file." in taken.unmeasured
    assert len(taken.unmeasured) == 1 + (sys.platform == "linux")
    assert project.changed(before, taken.tree) == {}


@posix
def test_what_cannot_be_read_is_named_and_is_no_change(project, unprivileged):
    before = project.write({"file": "1", "folder/inner": "1", "fine": "1"}).snapshot()
    project.write({"file": "22", "fine": "22"}).run("chmod 0 file folder")
    output = unprivileged("s = workspaces.snapshot(project, env); print(s.tree, *s.unmeasured)")
    project.run("chmod 700 file folder")
    after, notes = output.split(" ", 1)
    assert "file was not measured: it cannot be read. folder/ was not measured" in notes
    assert project.changed(before, after) == {"fine": "modified"}


def test_without_git_nothing_is_measured(project, workspaces, tmp_path):
    taken = workspaces.snapshot(project.path, {"PATH": str(tmp_path)})
    assert (taken.tree, taken.unmeasured[0][:17]) == (None, "git was not found")


@posix
def test_a_store_that_cannot_grow_is_reported_and_mends(project, root, unprivileged):
    before = project.snapshot()
    project.write({"noise": os.urandom(50_000)})
    output = unprivileged("""
        import resource
        resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, 10_000))
        print(workspaces.snapshot(project, env))
    """)
    assert "tree=None" in output
    assert not list(root.rglob("tmp_*"))
    assert project.changed(before) == {"noise": "added"}


def test_a_crash_that_damaged_our_index_is_mended(project, root):
    before = project.write({"a": "1", "b": "1"}).snapshot()
    (store,) = root.glob("snapshots/*")
    (store / "index").write_bytes(b"garbage")
    shutil.copy(store / "index", store / "index.lock")
    assert project.write({"a": "2"}).changed(before) == {"a": "modified"}


def test_threads_snapshot_the_same_and_different_folders_at_once(project):
    def work(number):
        folder = project.at(str(number % 2))
        return folder.changed(*folder.turn({f"file{number}": ""}))[f"file{number}"]

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(work, range(12))) == ["added"] * 12
