"""The three-way merge of one file."""

from pathlib import Path

from cliworker.workspace import disk
from cliworker.workspace.content import LINK, Content
from cliworker.workspace.git import Git


class Unmergeable(Exception):
    """Both sides changed the same thing."""


def merge(
    git: Git, scratch: Path, base: Content | None, ours: Content | None, theirs: Content | None
) -> Content | None:
    if ours in (base, theirs):
        return theirs
    if not (base and ours and theirs) or LINK in (base.mode, ours.mode, theirs.mode):
        raise Unmergeable
    mode = theirs.mode if ours.mode == base.mode else ours.mode
    return Content(mode, _merge_bytes(git, scratch, base.data, ours.data, theirs.data))


def _merge_bytes(git: Git, scratch: Path, base: bytes, ours: bytes, theirs: bytes) -> bytes:
    if ours in (base, theirs):
        return theirs
    if theirs == base:
        return ours
    files = {scratch / "ours": ours, scratch / "base": base, scratch / "theirs": theirs}
    for file, data in files.items():
        disk.write(file, data)
    # Git declines binary files with the same failing status as a conflict.
    result = git.run("merge-file", "--stdout", "--quiet", *map(str, files))
    if result.returncode:
        raise Unmergeable
    return result.stdout
