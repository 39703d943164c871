import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from cliworker.runtime import allow_rules
from cliworker.runtime.allow_rules import matching_rules, rules_for

RULES = ["pytest", "git commit", "tail"]
PROJECT = Path("/project").absolute()
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX system")
seeded = settings(
    derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)


@pytest.fixture(autouse=True)
def posix_shell(monkeypatch):
    monkeypatch.setattr(allow_rules, "WINDOWS", False)


@pytest.mark.parametrize(
    ("command", "used"),
    [
        ("pytest", ["pytest"]),
        ("cd src && pytest -q", ["pytest"]),
        ("cd src && cd .. && pytest", ["pytest"]),
        ("pytest | tail -3; pytest\n\ngit commit &&\n pytest;", ["pytest", "tail", "git commit"]),
        ('git commit -m "a; b > c"', ["git commit"]),
        ("git commit -m '$(x) `y` *' -m 修复", ["git commit"]),
        ("git commit --fixup HEAD~1", ["git commit"]),
        ("'git' com\\mit", ["git commit"]),
        ("/bin/bash -lc 'cd src && pytest'", ["pytest"]),
        ('/bin/zsh -lc "git commit -m \\"it\'s done\\""', ["git commit"]),
        (["sh", "-c", "pytest || pytest -x"], ["pytest"]),
        (["pytest", "; rm -rf ~"], ["pytest"]),
        ("cd src", []),
    ],
)
def test_covered_commands_name_their_rules(command, used):
    assert matching_rules(command, RULES, PROJECT) == used


@pytest.mark.parametrize(
    "command",
    [
        *("pytest; rm -rf x", "pytest\nrm x", "pytest | sh", "pytest2", "./pytest", "git push"),
        *("git", "'git commit'", "git -c a=b commit", "./bash -c pytest", "/tmp/sh -c pytest"),
        *("bash -c pytest x", "bash -c 'sh -c pytest'", "bash -ic pytest"),
    ],
)
def test_other_commands_are_not_covered(command):
    assert matching_rules(command, RULES, PROJECT) is None


@pytest.mark.parametrize(
    "command",
    [
        *("pytest $(id)", "pytest `id`", 'pytest "$(id)"', "pytest $X", "pytest $'a'", "pytest ~"),
        *("pytest a=~", "pytest *", "pytest {a,b}", "pytest =ls", "pytest <(id)", "pytest > x"),
        *("pytest 2>&1", "pytest < x", "pytest <<E\nE", "pytest &", "pytest |& tail", "(pytest)"),
        *("{ pytest; }", "A=1 pytest", "! pytest", "time pytest", "if pytest; then pytest; fi"),
        *("pytest # '\nid #'", "pytest 'a", "pytest \\", "pytest &&", "; pytest", "pytest;;"),
        *("pytest\r\n", "pytest '\0'", "", " ", "bash -lc 'pytest > x'", "pushd /; pytest"),
        *("cd .. && pytest", "cd /etc && pytest", "cd && pytest", "cd - && pytest", "cd ''"),
        *("cd a; cd ..; pytest", "pytest || cd a && cd .. && pytest", "cd a | cd .. && pytest"),
        *("pwsh -Command pytest", "cmd.exe /c pytest", "pytest $env:X", "& pytest"),
        ["C:\\Windows\\powershell.exe", "-Command", "pytest"],
        ["pytest", "\0"],
        [],
    ],
    ids=repr,
)
def test_what_is_not_understood_never_passes_and_saves_no_rule(command):
    rules = [*RULES, "cd", "time", "pushd", "pwsh", "cmd.exe", "A=1", str(command)]
    assert matching_rules(command, rules, PROJECT) is None
    assert rules_for(command) == []


@pytest.mark.parametrize("rule", ["", " ", "pytest; ls", "'", "*"])
def test_a_malformed_rule_allows_nothing(rule):
    assert matching_rules("pytest", [rule], PROJECT) is None


def test_the_working_directory_must_be_inside():
    assert matching_rules("cd .. && pytest", RULES, PROJECT, PROJECT / "src") == ["pytest"]
    assert matching_rules("pytest", RULES, PROJECT, Path("/project-2").absolute()) is None
    assert matching_rules("pytest", RULES, PROJECT, Path("..")) is None


@posix_only
@pytest.mark.parametrize("folder", ["out", "out/..", "self/..", "self && cd .."])
def test_cd_does_not_escape_through_a_link(tmp_path, folder):
    (tmp_path / "out").symlink_to("/usr")
    (tmp_path / "self").symlink_to(".")
    assert matching_rules(f"cd {folder} && pytest", RULES, tmp_path) is None


@pytest.mark.parametrize(
    "command",
    [
        *("pytest %X%", "pytest 'a & calc'", 'pytest "a\\"; calc; \\""', "pytest @args"),
        *("pytest a\\;calc", 'pytest "a\u201d; calc; \u201cb"', "pytest a^"),
    ],
)
def test_windows_refuses_what_its_shells_read_differently(monkeypatch, command):
    assert matching_rules(command, RULES, PROJECT) == ["pytest"]
    monkeypatch.setattr(allow_rules, "WINDOWS", True)
    assert matching_rules(command, RULES, PROJECT) is None
    assert matching_rules('cd src && pytest -k "a or b"', RULES, PROJECT) == ["pytest"]


@pytest.mark.parametrize(
    ("command", "rules"),
    [
        ("pytest -q", ["pytest"]),
        ("cd src && git add . && git commit -m x && git add y", ["git add", "git commit"]),
        ("npm run test -- --watch", ["npm run test"]),
        ("python3.12 -m pytest -q", ["python3.12 -m pytest"]),
        ("uv run python -m pytest -x", ["uv run python -m pytest"]),
        ("/bin/bash -lc 'cargo test --all'", ["cargo test"]),
        ("git push origin main", ["git push origin main"]),
        ("./build.sh 'a b'", ["./build.sh 'a b'"]),
        ("rm -rf build", ["rm -rf build"]),
        *((broad, []) for broad in ("cat x | python", "env", "git", "npm run", "uv run", "npx")),
    ],
)
def test_always_saves_a_narrow_rule(command, rules):
    assert rules_for(command) == rules


@pytest.mark.parametrize(
    "command",
    [
        *("rm -rf build", "/bin/rm x", "sudo -n", "curl localhost", "python -u", "node -e 1"),
        *("xargs -0", "env -i", "uv run rm x", "uv run --frozen", "git -C sub", "bash x.sh"),
        "npm run --silent",
    ],
)
def test_a_rule_for_an_open_ended_program_takes_no_further_argument(command):
    assert matching_rules(command, rules_for(command), PROJECT) == [command]
    assert matching_rules(f"{command} more", rules_for(command), PROJECT) is None


def test_a_full_path_saves_a_rule_only_inside_the_directory():
    command = f"cd {shlex.quote(str(PROJECT / 'src'))} && pytest"
    assert rules_for(command, PROJECT) == ["pytest"]
    assert rules_for(command, PROJECT / "doc") == []


@pytest.mark.parametrize("piece", ["a", "a ", "'", '"\\', "''", "a~", " ", "cd a;", "/..", ";npx"])
def test_a_huge_command_is_answered(piece):
    assert matching_rules("cd " + piece * 100_000 + "$", RULES, PROJECT) is None


PIECES = [*" \t\n'\"\\;|&$`~^=*#!{}()<>%é-", " ", " ", "x", "1", "; a ", " && b ", "''", '"\\""']
arguments = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)
quoted = st.one_of(arguments, arguments.map(shlex.quote), arguments.map('"{}"'.format))
scripts = st.lists(quoted, max_size=3).map(lambda parts: "a " + " ".join(parts))


@settings(seeded, max_examples=300)
@given(st.sampled_from(["", "rm ", "git ", "npm run ", "cd x; uv run ", "python -m "]), scripts)
def test_saved_rules_cover_their_command(start, script):
    for command in (start + script, ["bash", "-lc", start + script], [*start.split(), script]):
        if rules := rules_for(command):
            assert matching_rules(command, rules, PROJECT)


@posix_only
@settings(seeded, max_examples=300)
@given(scripts.filter(lambda script: matching_rules(script, ["a", "b"], PROJECT)))
def test_bash_runs_exactly_the_words_that_were_matched(tmp_path, script):
    (tmp_path / "x").touch()
    record = 'r() { local IFS=$\'\\1\'; printf "%s\\0" "$*" >&2; }; a() { r a "$@"; }; '
    shell = ["/bin/bash", "-c", record + 'b() { r b "$@"; }\n' + script]
    output = subprocess.run(shell, cwd=tmp_path, env={"PATH": "/none"}, capture_output=True).stderr
    ran = [tuple(call.split("\1")) for call in output.decode().split("\0")[:-1]]
    parsed = allow_rules._parse(script)
    assert output.endswith(b"\0")
    assert set(ran) <= {words for _, words in parsed}
    assert len(ran) == len(parsed) or "||" in script
