"""The ignore rules that reach a directory from outside it, rewritten to start there.

Git reads the directory's own .gitignore files. With the rest in one file, the directory can be
the top of our work tree, whatever repository comes or goes around it.
"""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from cliworker.workspace import disk, project
from cliworker.workspace.project import Repository


@dataclass(frozen=True)
class _Rule:
    """A pattern, as the names that it has yet to match."""

    negation: str
    names: tuple[str, ...]
    slash: str

    @classmethod
    def parse(cls, line: str) -> "_Rule":
        negation = "!" if line.startswith("!") else ""
        slash = "/" if line.endswith("/") else ""
        pattern = line.removeprefix(negation).removesuffix(slash)
        names = pattern.removeprefix("/").split("/") if "/" in pattern else ["**", pattern]
        # A final ** needs at least one name, unlike any other.
        return cls(negation, (*names, "*") if names[-1] == "**" else tuple(names), slash)

    def inside(self, folder: str) -> list["_Rule"]:
        """What is left of it one folder down. No names left: it matches that folder."""
        rest = _Rule(self.negation, self.names[1:], self.slash)
        if self.names[0] == "**":
            return [self, *rest.inside(folder)]
        return [rest] if _matches(folder, self.names[0]) else []

    def __str__(self) -> str:
        return f"{self.negation}/{'/'.join(self.names)}{self.slash}"


@dataclass(frozen=True)
class Surroundings:
    """The repository that a directory is part of, and the rules from above the directory."""

    repository: Repository | None
    rules: list[str]


def surroundings(
    program: str, directory: Path, ceiling: Path, env: Mapping[str, str]
) -> Surroundings:
    repository = Repository.around(directory, ceiling)
    settings = project.settings(program, repository, env)
    personal = _lines(personal_file(settings, repository, env))
    if repository:
        rules = personal + _lines(repository.common_dir / "info" / "exclude")
        if (carried := _carry(rules, repository.top, directory)) is not None:
            return Surroundings(repository, carried)
    # A folder that its repository ignores stands alone, or nothing in it would ever be seen.
    return Surroundings(None, personal)


def literal(folder: str) -> str:
    """The rule for exactly this folder."""
    return "/" + re.sub(r"[\\*?\[ ]", r"\\\g<0>", folder)


def personal_file(
    settings: Mapping[str, str], repository: Repository | None, env: Mapping[str, str]
) -> Path:
    name = settings.get("core.excludesfile")
    if name is None:
        return project.user_git_folder(env) / "ignore"
    if name.startswith("~/") and (home := project.home(env)):
        return home / name[2:]
    return Path(repository.top if repository else "", os.path.expanduser(name))


def _lines(file: Path) -> list[str]:
    text = os.fsdecode(disk.read(file).removeprefix(b"\xef\xbb\xbf"))
    lines = (re.sub(r"(?<!\\) +$", "", line) for line in re.split(r"\r?\n", text))
    return [line for line in lines if line and not line.startswith("#")]


def _carry(lines: list[str], folder: Path, directory: Path) -> list[str] | None:
    """Take rules down to the directory, gathering more. None if they ignore the directory."""
    for name in directory.relative_to(folder).parts:
        rules = _descend(lines + _lines(folder / ".gitignore"), name)
        verdicts = [rule.negation for rule in rules if not rule.names]
        if verdicts and not verdicts[-1]:
            return None
        lines = [str(rule) for rule in rules if rule.names]
        folder /= name
    return lines


def _descend(lines: Iterable[str], folder: str) -> list[_Rule]:
    return [rule for line in lines for rule in _Rule.parse(line).inside(folder)]


def _matches(name: str, pattern: str) -> bool:
    # fnmatch spells negated sets and escapes differently from git.
    pattern = re.sub(r"\\(.)|\[\^", lambda m: _escaped(m[1]) if m[1] else "[!", pattern)
    return fnmatchcase(name, pattern)


def _escaped(character: str) -> str:
    return f"[{character}]" if character in "*?[" else character
