"""What is at one path: in a snapshot, or on disk."""

import os
import stat
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from cliworker.workspace import paths
from cliworker.workspace.compare import Entry
from cliworker.workspace.git import WINDOWS, Git, GitFailed

FILE, PROGRAM, LINK = 0o100644, 0o100755, 0o120000


@dataclass(frozen=True)
class Content:
    """A git mode, and a file's bytes or a link's target."""

    mode: int
    data: bytes


Loader = Callable[[Entry | None], Content | None]


@contextmanager
def loader(git: Git) -> Iterator[Loader]:
    """Reads stored files one at a time, through one process."""

    def load(entry: Entry | None) -> Content | None:
        assert process.stdin is not None
        assert process.stdout is not None
        if entry is None:
            return None
        os.write(process.stdin.fileno(), f"{entry.blob}\n".encode())
        _, found, size = process.stdout.readline().partition(b" blob ")
        if not found or len(data := process.stdout.read(int(size) + 1)) <= int(size):
            raise GitFailed("A stored file is damaged or missing. Nothing was changed.")
        return Content(entry.mode, data[:-1])

    with git.start("cat-file", "--batch") as process:
        yield load


def obstacle(directory: Path, path: str) -> str | None:
    """The file or link that stands where the path needs a folder."""
    for folder in paths.folders_above(path):
        status = _status(directory / folder)
        if status is None:
            break
        if not _is_folder(status):
            return folder[:-1]
    return None


def read(directory: Path, path: str) -> Content | None:
    """None if no file or link is there. No link is followed."""
    file = directory / path
    status = None if obstacle(directory, path) else _status(file)
    if status and stat.S_ISLNK(status.st_mode):
        return Content(LINK, os.fsencode(os.readlink(file)))
    if status and stat.S_ISREG(status.st_mode):
        runs = status.st_mode & stat.S_IXUSR and not WINDOWS
        return Content(PROGRAM if runs else FILE, file.read_bytes())
    return None


def permissions(directory: Path, path: str) -> int | None:
    status = None if obstacle(directory, path) else _status(directory / path)
    return stat.S_IMODE(status.st_mode) if status and stat.S_ISREG(status.st_mode) else None


def write(directory: Path, path: str, content: Content, bits: int | None, draft_name: str) -> None:
    """Put content in place in one step. `bits` are the permissions of the file it succeeds."""
    if blocked := obstacle(directory, path):
        raise NotADirectoryError(f"{paths.shown(blocked)} is not a folder")
    file = directory / path
    file.parent.mkdir(parents=True, exist_ok=True)
    if (status := _status(file)) and _is_folder(status):
        for folder, _, _ in os.walk(file, topdown=False):
            os.rmdir(folder)
    draft = file.with_name(draft_name)
    _create(draft, content, bits)
    os.replace(draft, file)


def remove(directory: Path, path: str) -> None:
    if not obstacle(directory, path) and _status(directory / path):
        (directory / path).unlink()


def remove_empty_folders(directory: Path, above: Iterable[str]) -> None:
    folders = {folder for path in above for folder in paths.folders_above(path)}
    for folder in sorted(folders, reverse=True):
        with suppress(OSError):
            if not obstacle(directory, folder):
                (directory / folder).rmdir()


def _create(file: Path, content: Content, bits: int | None) -> None:
    if content.mode == LINK:
        os.symlink(os.fsdecode(content.data), file)
        return
    runs = content.mode == PROGRAM
    initial = 0o600 if bits is not None else 0o777 if runs else 0o666
    with open(file, "xb", opener=lambda name, flags: os.open(name, flags, initial)) as stream:
        stream.write(content.data)
    if bits is not None:
        file.chmod(bits if runs == bool(bits & stat.S_IXUSR) else _toggled(bits, runs))


def _toggled(bits: int, runs: bool) -> int:
    """Executable by whoever may read it, or by nobody."""
    return bits | stat.S_IXUSR | (bits & 0o044) >> 2 if runs else bits & ~0o111


def _status(path: Path) -> os.stat_result | None:
    try:
        return path.lstat()
    except FileNotFoundError:
        return None


def _is_folder(status: os.stat_result) -> bool:
    # A Windows junction leads elsewhere, like a link, yet has the mode of a folder.
    junction = getattr(status, "st_reparse_tag", 0) == 0xA0000003
    return stat.S_ISDIR(status.st_mode) and not junction
