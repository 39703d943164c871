"""A project's uncommitted work as a diff, the way its own git sees it.

The comparison runs in a scratch repository that borrows the project's objects and a copy of its
index, so no filter, textconv or diff program in the project's config is known to git.
"""

import os
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path

from cliworker.model.errors import Refused
from cliworker.workspace import disk, ignore, limits, paths, project, replica
from cliworker.workspace.git import Git, find_git
from cliworker.workspace.index import Index
from cliworker.workspace.intake import Intake
from cliworker.workspace.layout import Layout
from cliworker.workspace.project import Repository
from cliworker.workspace.store import create_repository

# These decide what counts as a change, and name no command.
_INHERITED = ("autocrlf", "eol", "filemode", "symlinks", "ignorecase", "precomposeunicode")
_SUBMODULE = "160000 "


def project_diff(layout: Layout, directory: Path, env: Mapping[str, str], ref: str | None) -> str:
    program = find_git(env)
    repository = Repository.around(directory, layout.root) if directory.is_dir() else None
    if repository is None:
        raise Refused(
            f"{paths.shown(directory)} is not in a git repository, so it has no diff. "
            "Name the files instead."
        )
    return _Comparison(layout, program, env).text(repository, directory, ref, "")


class _Comparison:
    def __init__(self, layout: Layout, program: str, env: Mapping[str, str]) -> None:
        self._layout, self._program, self._env = layout, program, env

    def text(self, repository: Repository, directory: Path, ref: str | None, prefix: str) -> str:
        disk.make_folder(self._layout.journals)
        # Among the journals, so that recovery clears it away after a crash.
        with tempfile.TemporaryDirectory(dir=self._layout.journals) as scratch:
            git = self._borrow(repository, directory, Path(scratch))
            base = _tree(repository.git(self._program, directory), ref) or git.line("mktree")
            inner, notes = _add_untracked(git, prefix)
            text = _patch(git, base, prefix) + notes
        for folder in inner:
            if nested := Repository.at(directory / folder):
                text += self.text(nested, nested.top, None, prefix + folder)
        return text

    def _borrow(self, repository: Repository, directory: Path, scratch: Path) -> Git:
        settings = project.settings(self._program, repository, self._env)
        create_repository(scratch, _config(settings.get("extensions.objectformat") == "sha256"))
        objects = os.fsencode(repository.common_dir / "objects")
        disk.write(scratch / "objects" / "info" / "alternates", objects)
        ours = map(ignore.literal, self._layout.ours_in(repository.top))
        rules = [disk.read(repository.common_dir / "info" / "exclude"), *map(os.fsencode, ours)]
        disk.write(scratch / "info" / "exclude", b"\n".join(rules))
        if (repository.git_dir / "index").exists():
            shutil.copy2(repository.git_dir / "index", scratch)
        replica.copy_shared_indexes(repository, scratch)
        inherited = {k: v for k, v in settings.items() if k.removeprefix("core.") in _INHERITED}
        inherited["core.excludesfile"] = str(ignore.personal_file(settings, repository, self._env))
        options = tuple(f"{key}={value}" for key, value in inherited.items())
        git = Git(self._program, directory, options=options)
        return git.using(GIT_DIR=scratch, GIT_WORK_TREE=repository.top)


def _config(sha256: bool) -> str:
    core = f"[core]\nquotepath = false\nsafecrlf = false\nbigFileThreshold = {limits.FILE_BYTES}\n"
    return core + ("repositoryformatversion = 1\n[extensions]\nobjectformat = sha256\n" * sha256)


def _tree(git: Git, ref: str | None) -> str:
    """Empty when there is no ref and no commit yet."""
    name = "HEAD" if ref is None else ref
    usable = name and not name.startswith(("-", "^")) and "\0" not in name
    found = git.run("rev-parse", "--verify", "--quiet", f"{name}^{{tree}}") if usable else None
    if found and not found.returncode:
        return found.stdout.decode().strip()
    if ref is None:
        return ""
    raise Refused(f"{ref!r} is not a branch, tag or commit of this repository.")


def _add_untracked(git: Git, prefix: str) -> tuple[list[str], str]:
    """Returns the repositories inside, and a line for each file that was left out."""
    staged = paths.split(git("ls-files", "-z", "--stage"))
    inner = [entry.partition("\t")[2] + "/" for entry in staged if entry.startswith(_SUBMODULE)]
    untracked = paths.split(git("ls-files", "-z", "--others", "--exclude-standard"))
    inner += [path for path in untracked if path.endswith("/")]
    intake = Intake(git.cwd)
    Index(git).add(intake.admit(untracked))
    left_out = intake.unmeasured.items()
    notes = (
        f"{paths.shown(prefix + path)} is new, and not shown: {why}.\n" for path, why in left_out
    )
    return inner, "".join(notes)


def _patch(git: Git, base: str, prefix: str) -> str:
    options = ("-p", "-M", "--relative", "--ignore-submodules=dirty")
    prefixes = (f"--src-prefix=a/{prefix}", f"--dst-prefix=b/{prefix}")
    return git("diff-index", *options, *prefixes, base, "--", ".").decode(errors="backslashreplace")
