"""Copying a project's files and its git repositories, sharing nothing that can be written."""

import os
import shutil
from collections.abc import Iterable
from pathlib import Path

from cliworker.workspace import disk
from cliworker.workspace.git import Git
from cliworker.workspace.layout import BY_PRODUCTS
from cliworker.workspace.project import Repository

_SHARED = ("config", "packed-refs", "shallow", "info", "refs", "reftable")
# These belong to one work tree, so a linked one has its own.
_OWN = ("HEAD", "index", "config.worktree", "info/sparse-checkout")


def copy_files(original: Path, copy: Path, files: Iterable[str]) -> None:
    disk.make_folder(copy)
    for path in files:
        source, target = original / path, copy / path
        target.parent.mkdir(parents=True, exist_ok=True)
        if source.is_symlink():
            target.symlink_to(_link_target(source, original, copy))
        elif source.is_file() and os.access(source, os.R_OK):
            shutil.copy(source, target)


def copy_repository(program: str, repository: Repository, copy: Path) -> None:
    """Like `git clone`, but with the index, and with no remote that leads back to the original."""
    git_dir, common = copy / ".git", repository.common_dir
    disk.make_folder(git_dir / "refs")
    for name in _SHARED:
        _copy_if_present(common / name, git_dir / name)
    for name in _OWN:
        _copy_if_present(repository.git_dir / name, git_dir / name)
    copy_shared_indexes(repository, git_dir)
    # Or a worker's `git add -A` would make them part of the project.
    rules = [disk.read(common / "info" / "exclude"), *map(str.encode, BY_PRODUCTS), b""]
    disk.write(git_dir / "info" / "exclude", b"\n".join(rules))
    # After the refs, so that whatever they name is there.
    _link_objects(common / "objects", git_dir / "objects")
    git = Git(program, git_dir).using(GIT_DIR=os.devnull)
    for config in git_dir.glob("config*"):
        git.run("config", "--file", config.name, "--unset-all", "core.worktree")
        git("config", "--file", config.name, "--replace-all", "core.bare", "false")


def copy_shared_indexes(repository: Repository, git_dir: Path) -> None:
    """A split index is unreadable without them."""
    for shared in repository.git_dir.glob("sharedindex.*"):
        shutil.copy2(shared, git_dir)


def _link_target(link: Path, original: Path, copy: Path) -> str | Path:
    """An absolute link into the project must lead into the copy, or a worker writes through it."""
    target = os.readlink(link)
    inside = Path(target).is_relative_to(original)
    return copy / Path(target).relative_to(original) if inside else target


def _copy_if_present(source: Path, target: Path) -> None:
    if source.is_dir():
        shutil.copytree(source, target, ignore=shutil.ignore_patterns("*.lock"), dirs_exist_ok=True)
    elif source.exists():
        disk.make_folder(target.parent)
        shutil.copy2(source, target)


def _link_objects(source: Path, target: Path) -> None:
    """Objects never change, so hard links are safe; and they outlive the original's `git gc`."""
    skipped = shutil.ignore_patterns("info", "tmp_*", ".tmp-*")
    shutil.copytree(source, target, ignore=skipped, copy_function=_link_or_copy)
    if borrowed := os.fsdecode(disk.read(source / "info" / "alternates")).splitlines():
        absolute = "".join(f"{source / folder}\n" for folder in borrowed)
        disk.write(target / "info" / "alternates", os.fsencode(absolute))


def _link_or_copy(source: str, target: str) -> None:
    try:
        os.link(source, target)
    except OSError:
        shutil.copy2(source, target)
