import os

import pytest

from cliworker.model.errors import Refused
from cliworker.workspace import limits


def diff(folder, ref=None):
    return folder.workspaces.project_diff(folder.path, folder.env, ref)


@pytest.mark.parametrize("init", ["git init -q", "git init -q --object-format=sha256"])
def test_staged_unstaged_and_untracked_work_reads_as_git_shows_it(project, init):
    project.commit({"a": "1\n", "b": "2\n", "gone": "3\n", ".gitignore": "*.log\n"}, init)
    project.write({"a": "4\n", "b": "5\n", "gone": None, "新": "6\n", "x.log": ""}).run("git add a")
    assert diff(project) == project.run("git add -A && git -c core.quotepath=off diff HEAD")


def test_a_ref_includes_the_commits_since(project):
    project.commit({"app/a": "1\n", "b": "1\n"}).run("git tag v1")
    project.write({"app/a": "2\n", "b": "2\n"}).run("git commit -qam second")
    assert diff(project) == ""
    assert diff(project.at("app"), "v1") == project.run("git diff --relative=app v1")


def test_a_repository_without_commits_shows_everything(project):
    project.write({"a": "new\n"}).run("git init -q")
    assert "+new\n" in diff(project)


def test_line_ends_that_git_converts_are_no_change(project):
    project.commit({"a": "1\r\n"}, "git init -q && git config core.autocrlf true")
    os.utime(project.path / "a", (0, 0))
    assert diff(project) == ""


def test_work_in_inner_repositories_is_shown_and_a_huge_file_is_named(project):
    project.at("../library").commit({"lib": "1\n"})
    project.commit({"a": ""}).run("git submodule -q add ../library sub && git commit -qm sub")
    project.write({"sub/lib": "2\n", "nested/n": "3\n", "huge": ""}).run("git init -q nested")
    os.truncate(project.path / "huge", limits.FILE_BYTES + 1)
    text = diff(project)
    assert "+++ b/sub/lib\n" in text
    assert "+++ b/nested/n\n" in text
    assert "huge is new, and not shown" in text


@pytest.mark.parametrize("ref", ["nope", "", "--output=made", "^HEAD", "HEAD..HEAD", "a\0"])
def test_anything_but_a_ref_is_refused(project, ref):
    with pytest.raises(Refused, match="not a branch"):
        diff(project.commit({"a": ""}), ref)
    assert project.read() == {"a": b""}


def test_a_plain_folder_is_refused(project):
    with pytest.raises(Refused, match="not in a git repository"):
        diff(project)
