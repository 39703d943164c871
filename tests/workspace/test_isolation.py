import os
import shutil
import sys
from pathlib import Path

import pytest

from cliworker.model.errors import Conflict, Refused
from cliworker.workspace import limits
from cliworker.workspace.api import Workspaces


def statuses(changes):
    return {change.path: change.status for change in changes}


@pytest.mark.parametrize(
    "init",
    [
        "git init -q",
        "git init -q --object-format=sha256",
        "git init -q && git config core.splitIndex true",
        'git init -q --separate-git-dir ../apart && git config core.worktree "$PWD"',
    ],
)
def test_git_works_in_a_copy_and_leaves_the_original_alone(project, workspaces, env, init):
    project.commit({"a": "1\n", "b": "1\n", ".gitignore": "*.log\n", "kept.log": "1"}, init)
    project.write({"a": "2\n", "b": "2\n", "new": "", "junk.log": ""}).run("git add b")
    look = "git status -sb && git diff && git log --all && git for-each-ref"
    original = project.run(look)
    copy = project.isolate()
    assert (copy.path.name, copy.run(look)) == ("my shop", original)
    assert set(project.read()) - set(copy.read()) == {"junk.log"}
    copy.write({"work": "w"}).run("git add -A && git commit -qm work && git branch x && git gc -q")
    assert project.run(look) == original
    assert statuses(workspaces.apply("w", env)) == {"work": "added"}


def test_a_copy_of_a_linked_work_tree_outlives_its_repository(project):
    project.commit({"a": "1"}).run("git worktree add -q -b side ../linked")
    copy = project.at("../linked").isolate()
    project.run("rm -rf .git")
    assert copy.run("git status -sb && git log --format=%s") == "## side\nfirst\n"


def test_a_copy_has_working_submodules(project, workspaces, env):
    project.at("../library").commit({"lib": "1"})
    project.commit({"a": "1"}).run("git submodule -q add ../library sub && git commit -qm sub")
    copy = project.isolate()
    assert copy.run("git status -s") == ""
    copy.write({"sub/lib": "2"}).run("git -C sub commit -qam work")
    assert statuses(workspaces.apply("w", env)) == {"sub/lib": "modified"}
    assert project.run("git -C sub log --format=%s") == "first\n"


def test_a_subfolder_brings_its_repository_and_work_above_it_is_applied(project, workspaces, env):
    copy = project.commit({"app/a": "1", "lib/b": "1"}).at("app").isolate()
    assert copy.path.parts[-2:] == ("my shop", "app")
    assert copy.changed(*copy.turn({"a": "2"})) == {"a": "modified"}
    copy.at("../lib").write({"b": "2"})
    assert list(workspaces.unapplied_diff("w", env)) == ["a", "../lib/b"]
    assert list(statuses(workspaces.apply("w", env))) == ["a", "../lib/b"]
    assert project.read() == {"app/a": b"2", "lib/b": b"2"}


def test_a_repository_of_dotfiles_is_not_copied_with_a_folder_in_it(project, env):
    home = project.at(Path(env["HOME"])).commit({".secret": "", "notes/a": ""})
    assert home.at("notes").isolate().at("..").read() == {"notes/a": b""}


def test_a_second_apply_carries_only_new_work(project, workspaces, env):
    copy = project.write({"a": "1"}).isolate().write({"a": "2"})
    workspaces.apply("w", env)
    project.write({"a": "mine"})
    copy.write({"b": "new"})
    assert statuses(workspaces.apply("w", env)) == {"b": "added"}
    assert project.read() == {"a": b"mine", "b": b"new"}
    assert workspaces.apply("w", env) == workspaces.unapplied("w", env) == []


def test_copies_merge_or_conflict_with_each_other(project, workspaces, env):
    project.write({"a": "1\n2\n3\n4\n"})
    project.isolate("top").write({"a": "T\n2\n3\n4\n"})
    project.isolate("end").write({"a": "1\n2\n3\nE\n"})
    project.isolate("rival").write({"a": "R\n2\n3\n4\n", "b": ""})
    workspaces.apply("top", env)
    workspaces.apply("end", env)
    with pytest.raises(Conflict):
        workspaces.apply("rival", env)
    assert project.read() == {"a": b"T\n2\n3\nE\n"}
    assert len(workspaces.unapplied("rival", env)) == 2


def test_work_too_large_to_measure_blocks_apply_until_it_is_moved(project, workspaces, env):
    os.truncate(project.write({"data": ""}).path / "data", limits.FILE_BYTES + 1)
    copy = project.isolate().write({"a": "1", "model": ""})
    assert (copy.path / "data").stat().st_size == limits.FILE_BYTES + 1
    os.truncate(copy.path / "model", limits.FILE_BYTES + 1)
    assert statuses(workspaces.unapplied("w", env)) == {"a": "added", "model": "added"}
    assert "could not be measured" in workspaces.unapplied_diff("w", env)["model"]
    with pytest.raises(Conflict) as conflict:
        workspaces.apply("w", env)
    assert conflict.value.paths == ["model"]
    shutil.move(copy.path / "model", project.path)
    assert statuses(workspaces.apply("w", env)) == {"a": "added"}


def test_what_setup_made_is_not_work(project, workspaces, env):
    installed = {"venv/pyvenv.cfg": "", "venv/bin/python": "", "node_modules/x/index.js": ""}
    copy = project.commit({"a": "1"}).write(installed).isolate()
    assert copy.read() == {"a": b"1"}
    copy.write({"generated": ""})
    workspaces.mark_prepared("w", env)
    copy.write({".venv/x": "", "node_modules/y": "", "src/p.egg-info/z": ""}).run("git add -A")
    assert workspaces.unapplied("w", env) == []


@pytest.mark.skipif(sys.platform == "win32", reason="needs links")
def test_an_absolute_link_does_not_lead_a_worker_into_the_original(project):
    project.write({"a": "1", "link": project.path / "a"}).isolate().run("printf 2 > link")
    assert project.read()["a"] == b"1"


def test_only_discard_deletes_a_copy(project, root, env):
    copy = project.isolate("../odd name").write({"untracked": "work"})
    restarted = Workspaces(root)
    restarted.recover()
    restarted.prune({}, grace=0)
    assert restarted.isolate(project.path, "../odd name", env) == copy.path
    with pytest.raises(Refused, match="another folder"):
        project.at("other").isolate("../odd name")
    assert statuses(restarted.unapplied("../odd name", env)) == {"untracked": "added"}
    restarted.discard("../odd name")
    assert not list(root.glob("copies/*"))
    with pytest.raises(Refused, match="no private copy"):
        restarted.apply("../odd name", env)


def test_a_project_too_large_to_measure_is_not_copied(project, root, monkeypatch):
    monkeypatch.setattr(limits, "NEW_FILES", 1)
    with pytest.raises(Refused, match="too large"):
        project.write({"a": "", "b": ""}).isolate()
    assert not list(root.glob("copies/*"))
