"""Allow rules: which shell commands the person has already said yes to.

A rule is the first words of a command, quoted as in a shell. Only literal words joined by `&&`,
`||`, `;`, `|` and newlines are understood. Any other shell syntax matches nothing, so the person
is asked.
"""

import os
import re
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

WINDOWS = sys.platform == "win32"

Words = tuple[str, ...]


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Groups are atomic, never possessive: early releases of Python 3.11 match those wrongly.
_PLAIN = r"[\w@%+=:,./-]|[^\x00-\x7f\s]|(?<=\w)[~^]++"
_QUOTED = r"""'[^']*+'|"(?>(?:[^"$`\\]|\\[^\n])*)"|\\[^\n]"""
# zsh expands a word such as =ls to a path, even after empty quotes.
_WORD = rf"""(?!(?>(?:''|"")*)=\S)(?>(?:{_PLAIN}|{_QUOTED})+)"""
_TOKEN = re.compile(rf"[ \t]*+(?:(?P<joint>&&|\|\||[;|\n])|(?P<word>{_WORD}))")
_QUOTING = re.compile(_QUOTED)
_ESCAPE_IN_QUOTES = re.compile(r'\\([$`"\\])')
# What cmd.exe, PowerShell and a POSIX shell all split into the same commands.
_ALIKE_IN_EVERY_SHELL = re.compile(r'(?>(?:[\w ./:=+-]|&&|\|\||\||"[\w ./:=+,-]++")*)')

_SHELLS = _names("sh bash zsh dash")
_SYSTEM_FOLDERS = _names(
    "/bin /usr/bin /usr/local/bin /opt/homebrew/bin /run/current-system/sw/bin"
)
_NEVER = _names(
    "if then elif else fi case esac for foreach select while until repeat do done function "
    "coproc time nocorrect noglob pushd popd chdir cmd powershell pwsh"
)
_MOST_CDS = 8
_LONGEST_PATH = 4096

# With these, one more argument can mean other code or another victim. `python3.12` is `python`.
_OPEN_ENDED = _SHELLS | _names(
    "fish ksh python py pypy node deno perl ruby php lua osascript awk gawk sed find eval exec "
    "source . command builtin export set trap alias printf env sudo doas su xargs nohup nice "
    "setsid timeout watch busybox ssh scp rsync curl wget nc rm rmdir mv cp ln dd tee tar chmod "
    "chown kill pkill killall shred truncate"
)
_SINGLE_PURPOSE = _names(
    "pytest unittest tox nox mypy pyright ruff black flake pylint isort jest vitest mocha tsc "
    "eslint prettier rspec rubocop phpunit ctest ls pwd echo head tail wc grep"
)
_WITH_SUBCOMMANDS = _names(
    "git npm pnpm yarn bun cargo go uv pip poetry pdm hatch bundle dotnet mvn gradle docker gh "
    "kubectl"
)
_ROUTINE_SUBCOMMANDS = _names(
    "status diff log show blame add commit test build check lint fmt format vet clippy ci sync lock"
)
_SCRIPT_RUNNERS = _names("npm pnpm yarn bun")
_LAUNCHERS = frozenset(
    tuple(launcher.split())
    for launcher in (
        *("python -m", "py -m", "npx", "bunx", "uvx", "uv run", "poetry run", "pdm run"),
        *("npm exec", "pnpm exec", "pnpm dlx", "yarn exec", "bundle exec"),
    )
)
_DEEPEST_LAUNCH = 4


class _Segment(NamedTuple):
    joint: str
    """The operator before it."""
    words: Words


def matching_rules(
    command: str | Sequence[str], rules: Sequence[str], directory: Path, cwd: Path | None = None
) -> list[str] | None:
    """The rules that together cover a command run in `cwd`, or None.

    A `cd` needs no rule, but neither it nor `cwd` may leave `directory`.
    """
    commands = _commands(command, directory, cwd)
    return None if commands is None else _cover(commands, rules)


def rules_for(
    command: str | Sequence[str], directory: Path | None = None, cwd: Path | None = None
) -> list[str]:
    """What "always allow" saves. Empty if no rule can match, or the only one is too broad.

    Without `directory`, a `cd` to a full path counts as leaving it.
    """
    commands = _commands(command, directory or Path("/<some project>"), cwd) or []
    prefixes = [_prefix(words) for words in commands]
    if not all(prefixes):
        return []
    return list(dict.fromkeys(" ".join(map(_quote, prefix)) for prefix in prefixes))


def _cover(commands: list[Words], rules: Sequence[str]) -> list[str] | None:
    parsed = [(rule, words, _is_exact(words)) for rule in rules if (words := _rule_words(rule))]
    used: dict[str, None] = {}
    for command in commands:
        for rule, words, exact in parsed:
            if words == (command if exact else command[: len(words)]):
                used[rule] = None
                break
        else:
            return None
    return list(used)


def _rule_words(rule: str) -> Words:
    segments = _parse(rule)
    return segments[0].words if len(segments) == 1 else ()


def _quote(word: str) -> str:
    return "\\=" + shlex.quote(word[1:]) if word.startswith("=") else shlex.quote(word)


# How much of a command a rule names


def _prefix(words: Words) -> Words:
    """The first words, which say what the command does. Empty if they would allow anything."""
    launcher, launched = _split_launcher(words)
    program, arguments = _program(launched), launched[1:]
    if not launched or (not arguments and program in _OPEN_ENDED | _WITH_SUBCOMMANDS):
        return ()
    if program in _SINGLE_PURPOSE:
        return launcher + launched[:1]
    if program in _WITH_SUBCOMMANDS and arguments[0] in _ROUTINE_SUBCOMMANDS:
        return launcher + launched[:2]
    if program in _WITH_SUBCOMMANDS and arguments in (("run",), ("exec",)):
        return words if program == "cargo" else ()
    if program in _SCRIPT_RUNNERS and arguments[0] == "run" and not arguments[1].startswith("-"):
        return launcher + launched[:3]
    return words


def _is_exact(rule: Words) -> bool:
    """Whether a rule allows no further argument: `rm -r build` must not cover `rm -r build /`."""
    launcher, launched = _split_launcher(rule)
    if launcher and launched and launched[0].startswith("-"):
        return True
    if len(launched) < 2:
        return False
    program = _program(launched)
    # An option in the place of a subcommand or script leaves that place open.
    subject = launched[2] if launched[1] == "run" and launched[2:] else launched[1]
    return program in _OPEN_ENDED or (program in _WITH_SUBCOMMANDS and subject.startswith("-"))


def _split_launcher(words: Words) -> tuple[Words, Words]:
    """`uv run python -m pytest -q` is (`uv run python -m`, `pytest -q`)."""
    start = 0
    for _ in range(_DEEPEST_LAUNCH):
        head = (_program(words[start : start + 1]), *words[start + 1 : start + 2])
        start += 1 if head[:1] in _LAUNCHERS else 2 if head in _LAUNCHERS else 0
    return words[:start], words[start:]


def _program(words: Words) -> str:
    """The program's name, with no folder, version or `.exe`."""
    name = words[0].replace("\\", "/").rpartition("/")[2].lower() if words else ""
    return name.removesuffix(".exe").rstrip("0123456789.") or name


# What a command line runs


def _commands(
    command: str | Sequence[str], directory: Path, cwd: Path | None
) -> list[Words] | None:
    """The commands that need a rule; None if no rule can do."""
    segments = _segments(command)
    if not segments or any("=" in words[0] or _program(words) in _NEVER for _, words in segments):
        return None
    if not _stays_inside(segments, directory, directory / (cwd or "")):
        return None
    return [words for _, words in segments if words[0] != "cd"]


def _segments(command: str | Sequence[str]) -> list[_Segment]:
    if isinstance(command, str):
        segments = _parse(command)
    else:
        segments = (
            [_Segment(";", tuple(command))] if command and "\0" not in "".join(command) else []
        )
    if len(segments) == 1 and _is_shell_wrapper(segments[0].words):
        return _parse(segments[0].words[2])
    # On Windows, nothing says which shell will read a bare command line.
    if WINDOWS and isinstance(command, str) and not _ALIKE_IN_EVERY_SHELL.fullmatch(command):
        return []
    return segments


def _is_shell_wrapper(words: Words) -> bool:
    folder, slash, name = words[0].rpartition("/")
    is_shell = name in _SHELLS and (not slash or folder in _SYSTEM_FOLDERS)
    return is_shell and len(words) == 3 and words[1] in ("-c", "-lc") and words[2][:1] not in "-+"


def _parse(script: str) -> list[_Segment]:
    """The script's simple commands; none if any part of it is not understood."""
    segments: list[_Segment] = []
    joint, words, position = ";", list[str](), 0
    script += "\n"
    while position < len(script):
        token = _TOKEN.match(script, position)
        if not token or "\0" in token[0]:
            return []
        position = token.end()
        if token["word"]:
            words.append(_QUOTING.sub(_unquote, token["word"]))
        elif words:
            segments.append(_Segment(joint, tuple(words)))
            joint, words = token["joint"], []
        elif token["joint"] != "\n":
            return []
    return segments if joint in (";", "\n") else []


def _unquote(quoted: re.Match[str]) -> str:
    text = quoted[0]
    if text[0] == '"':
        return _ESCAPE_IN_QUOTES.sub(r"\1", text[1:-1])
    return text[1:-1] if text[0] == "'" else text[1]


# Where it runs


def _stays_inside(segments: list[_Segment], directory: Path, cwd: Path) -> bool:
    """Any `cd` may fail or be skipped, so this follows every folder that the shell could be in."""
    if sum(words[0] == "cd" for _, words in segments) > _MOST_CDS or not _is_path(str(cwd)):
        return False
    visited = {os.path.abspath(cwd), os.path.realpath(cwd)}
    current = visited
    for joint, words in segments:
        if joint != "&&":
            current = visited
        if words[0] == "cd":
            if not (reached := _change_folder(current, words[1:])):
                return False
            visited = visited | reached
            current = visited if joint in ("||", "|") else reached
    root = os.path.realpath(directory)
    return all(Path(os.path.realpath(folder)).is_relative_to(root) for folder in visited)


def _change_folder(origins: set[str], arguments: Words) -> set[str] | None:
    if len(arguments) != 1 or arguments[0][:1] in "-+" or not _is_path(arguments[0]):
        return None
    paths = [os.path.join(origin, arguments[0]) for origin in origins]
    # Shells differ on whether `link/..` is beside the link or beside its target.
    if any(os.path.realpath(path) != os.path.realpath(os.path.normpath(path)) for path in paths):
        return None
    return {os.path.normpath(path) for path in paths}


def _is_path(text: str) -> bool:
    return len(text) <= _LONGEST_PATH and text.isprintable()
