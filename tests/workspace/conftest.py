import os
import shutil
import stat
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from cliworker.workspace.api import Workspaces


class Folder:
    """A directory, handled as a person or a worker would."""

    def __init__(self, path, env, workspaces):
        path.mkdir(parents=True, exist_ok=True)
        self.path, self.env, self.workspaces = path, env, workspaces

    def at(self, path):
        return Folder(self.path / path, self.env, self.workspaces)

    def write(self, files):
        """Text or bytes makes a file, a Path a link, ("x", bytes) a program; None deletes."""
        for name, value in files.items():
            file = self.path / name
            self._clear(file)
            if value is None:
                continue
            file.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(value, Path):
                file.symlink_to(value)
            elif isinstance(value, tuple):
                file.write_bytes(value[1])
                file.chmod(0o755)
            else:
                file.write_bytes(value.encode() if isinstance(value, str) else value)
        return self

    def _clear(self, file):
        for place in reversed([file, *file.parents]):
            if self.path in place.parents and (place.is_symlink() or place.is_file()):
                place.unlink()
        if file.is_dir():
            shutil.rmtree(file)

    def read(self, skip=".git"):
        files = {}
        for folder, folders, names in os.walk(self.path):
            folders[:] = set(folders) - {skip}
            for file in (Path(folder, name) for name in {*names, *folders} - {skip}):
                name, mode = file.relative_to(self.path).as_posix(), file.lstat().st_mode
                if stat.S_ISLNK(mode):
                    files[name] = file.readlink()
                elif stat.S_ISREG(mode):
                    files[name] = ("x", file.read_bytes()) if mode & 0o100 else file.read_bytes()
        return files

    def run(self, command, env=None):
        done = subprocess.run(
            command, cwd=self.path, env=env or self.env, shell=True, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def commit(self, files, init="git init -q -b main"):
        self.write(files).run(f"{init} && git add -Af && git commit -qm first")
        return self

    def snapshot(self):
        taken = self.workspaces.snapshot(self.path, self.env)
        assert taken.tree, taken.unmeasured
        return taken.tree

    def turn(self, files):
        """The snapshots around a run that writes these files."""
        before = self.snapshot()
        return before, self.write(files).snapshot()

    def changed(self, before, after=None):
        changes = self.workspaces.changes(self.path, before, after or self.snapshot())
        return {change.path: change.status for change in changes}

    def transplant(self, base, target, paths=()):
        return self.workspaces.transplant(self.path, base, target, self.env, paths)

    def isolate(self, name="w"):
        return self.at(self.workspaces.isolate(self.path, name, self.env))


@pytest.fixture
def env(tmp_path):
    home = tmp_path / "home"
    home.mkdir()
    (home / ".gitconfig").write_text(
        '[user]\nname = Test\nemail = test@example.invalid\n[protocol "file"]\nallow = always\n'
    )
    system = {name: os.environ[name] for name in ("PATH", "SYSTEMROOT") if name in os.environ}
    return {**system, "HOME": str(home), "GIT_CONFIG_NOSYSTEM": "1"}


@pytest.fixture
def root(tmp_path):
    return tmp_path / "state"


@pytest.fixture
def workspaces(root):
    return Workspaces(root)


@pytest.fixture
def project(tmp_path, env, workspaces):
    return Folder(tmp_path / "my shop", env, workspaces)


@pytest.fixture
def unprivileged(tmp_path, env):
    """Runs Python that file permissions bind, which they do not for root."""

    def run(code):
        drop = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] * (os.getuid() == 0)
        preamble = (
            "import os\nfrom pathlib import Path\n"
            "from cliworker.workspace.api import Workspaces\n"
            "from cliworker.model.errors import Refused\n"
            "workspaces, project, env = Workspaces(Path('state')), Path('my shop'), os.environ\n"
        )
        command = [*drop, sys.executable, "-c", preamble + textwrap.dedent(code)]
        done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


@pytest.fixture
def booby_trapped(project, tmp_path):
    """A project in which every command that git can be given leaves a mark. Returns the mark."""
    mark = tmp_path / "ran"
    project.commit({"a.txt": "one\n", ".gitignore": "*.log\n", "kept.log": "log\n"})
    project.write({".gitattributes": "* filter=x diff=x merge=x text eol=crlf ident\n"})
    script = ("x", f"#!/bin/sh\ntouch '{mark}'\n".encode())
    hooks = ("post-index-change", "reference-transaction", "post-checkout", "pre-auto-gc", "trap")
    project.write({f".git/hooks/{hook}": script for hook in hooks})
    keys = "filter.x.clean filter.x.smudge filter.x.process diff.x.textconv diff.x.command"
    for key in f"{keys} diff.external merge.x.driver core.fsmonitor core.pager".split():
        project.run(f"git config {key} .git/hooks/trap")
    return mark
