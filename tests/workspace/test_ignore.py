from pathlib import Path

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st


def test_rules_come_from_above_from_the_repository_and_from_the_person(project, env):
    project.at(Path(env["HOME"])).write({".config/git/ignore": "*.swp\n"})
    project.commit({".gitignore": "\ufeff*.log\r\n/app/out/\r\n/top\r\n!keep.log\r\n"})
    project.write({".git/info/exclude": "app/private\n"})
    app = project.at("app")
    names = ["a.log", "keep.log", "out/x", "top", "private", "a.swp", "../outside"]
    assert set(app.changed(*app.turn(dict.fromkeys(names, "")))) == {"keep.log", "top"}


def test_a_configured_ignore_file_is_followed(project, env):
    project.at(Path(env["HOME"])).write({"mine": "*.bak\n"}).snapshot()
    project.snapshot()
    project.run("git config --global core.excludesFile '~/mine'")
    assert project.changed(*project.turn({"a.bak": "", "a": ""})) == {"a": "added"}


def test_a_folder_that_its_repository_ignores_is_still_measured(project):
    scratch = project.commit({".gitignore": "*\n"}).at("scratch/deep")
    assert scratch.changed(*scratch.turn({"a": ""})) == {"a": "added"}


def test_tracked_files_are_covered_although_ignored(project):
    project.commit({".gitignore": "out/\n", "out/a": "1", "out/b": "1"}).write({"out/junk": ""})
    before, after = project.turn({"out/a": "2", "out/junk": "2"})
    assert project.changed(before, after) == {"out/a": "modified"}
    project.write({"out/a": None, "out/b": None}).snapshot()
    assert project.changed(before) == {"out/a": "deleted", "out/b": "deleted"}
    project.transplant(project.snapshot(), before)
    assert project.changed(before) == {}


def test_a_file_stops_being_covered_when_the_project_stops_tracking_it(project):
    project.commit({".gitignore": "*.log\n", "a.log": "1"}).snapshot()
    project.run("git rm -q --cached a.log")
    assert project.changed(*project.turn({"a.log": "2"})) == {}


def test_becoming_ignored_is_no_deletion_and_ends_the_measuring(project):
    project.write({"out/a": "1", "cache/b": "1"})
    turn = project.turn({".gitignore": "out/\n", "cache/.gitignore": "*\n"})
    assert project.changed(*turn) == {".gitignore": "added"}
    assert project.changed(*project.turn({"out/a": "2", "cache/b": "2"})) == {}


def test_ceasing_to_be_ignored_is_no_addition_so_undo_keeps_the_file(project):
    files = {".gitignore": b".env\n", ".env": b"key"}
    before, after = project.write(files).turn({".gitignore": ""})
    assert project.changed(before, after) == {".gitignore": "modified"}
    project.transplant(after, before)
    assert project.read() == files


NAMES = st.sampled_from(["a", "b", "x", "*", "**", "?", "[ab]", "[^a]", "\\a", "x "])
RULES = st.lists(
    st.tuples(
        st.sampled_from(["", "", "/", "!", "!/"]),
        st.lists(NAMES, min_size=1, max_size=4).map("/".join),
        st.sampled_from(["", "", "/"]),
    ).map("".join),
    max_size=4,
).map("\n".join)


@settings(max_examples=150, derandomize=True, deadline=None, suppress_health_check=[*HealthCheck])
@given(top=RULES, middle=RULES)
def test_rules_from_above_mean_what_they_mean_to_git(project, top, middle):
    inner = project.at("a/b")
    if not (project.path / ".git").exists():
        project.run("git init -q")
    files = ["x", "a/x", "a/b/x", "b/a", "b/b", "c"]
    project.write({".gitignore": top, "a/.gitignore": middle})
    inner.write(dict.fromkeys(files, "1"))
    stands_alone = project.run("git check-ignore a/b || true")
    expected = files if stands_alone else inner.run("git ls-files -o --exclude-standard").split()
    assert set(inner.changed(*inner.turn(dict.fromkeys(files, "2")))) == set(expected)
