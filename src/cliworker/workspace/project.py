"""The project's own git repository, which we only ever read."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from cliworker.workspace import disk, paths
from cliworker.workspace.git import Git

_HOMES = ("HOME", "XDG_CONFIG_HOME", "USERPROFILE", "HOMEDRIVE", "HOMEPATH")


@dataclass(frozen=True)
class Repository:
    top: Path
    git_dir: Path

    @classmethod
    def at(cls, folder: Path) -> "Repository | None":
        git_dir = folder / ".git"
        if link := disk.read(git_dir):
            git_dir = folder / os.fsdecode(link.removeprefix(b"gitdir:").strip())
        return cls(folder, git_dir) if os.path.lexists(git_dir / "HEAD") else None

    @classmethod
    def around(cls, directory: Path, ceiling: Path | None = None) -> "Repository | None":
        for folder in (directory, *directory.parents):
            if folder == ceiling and folder != directory:
                break
            if repository := cls.at(folder):
                return repository
        return None

    @property
    def common_dir(self) -> Path:
        """Where a linked work tree's objects, refs and config are."""
        return self.git_dir / os.fsdecode(disk.read(self.git_dir / "commondir").strip())

    def git(self, program: str, cwd: Path) -> Git:
        """For commands that read no file's content, and so run no filter."""
        return Git(program, cwd).using(GIT_DIR=self.git_dir, GIT_WORK_TREE=self.top)

    def tracked(self, program: str, directory: Path) -> list[str]:
        return paths.split(self.git(program, directory)("ls-files", "-z"))


def home(env: Mapping[str, str]) -> Path | None:
    folder = env.get("HOME") or env.get("USERPROFILE")
    return Path(folder) if folder else None


def is_home(directory: Path, env: Mapping[str, str]) -> bool:
    folder = home(env)
    return folder is not None and folder.resolve() == directory


def user_git_folder(env: Mapping[str, str]) -> Path:
    return Path(env.get("XDG_CONFIG_HOME") or (home(env) or Path(os.devnull)) / ".config", "git")


def settings(program: str, repository: Repository | None, env: Mapping[str, str]) -> dict[str, str]:
    """The git config that the person has here. Git is asked again only when it changes."""
    variables = {k: v for k, v in env.items() if k in _HOMES or k.startswith("GIT_CONFIG_")}
    variables.setdefault("GIT_CONFIG_NOSYSTEM", "0")
    variables["GIT_DIR"] = str(repository.git_dir) if repository else os.devnull
    files = [user_git_folder(env) / "config", (home(env) or Path(os.devnull)) / ".gitconfig"]
    files += [Path(env["GIT_CONFIG_GLOBAL"])] if env.get("GIT_CONFIG_GLOBAL") else []
    files += [repository.common_dir / "config"] if repository else []
    return _settings(program, tuple(variables.items()), disk.digest([*map(disk.read, files)]))


@lru_cache(maxsize=64)
def _settings(program: str, variables: tuple[tuple[str, str], ...], _files: str) -> dict[str, str]:
    git = Git(program, Path(program).parent, dict(variables))
    entries = (entry.partition("\n") for entry in paths.split(git.run("config", "-lz").stdout))
    return {key: value if has_value else "true" for key, has_value, value in entries}
