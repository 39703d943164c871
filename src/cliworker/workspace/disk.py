"""Our own files and folders: private, and never seen half written."""

import hashlib
import json
import os
import shutil
import stat
from pathlib import Path


def make_folder(folder: Path) -> None:
    if not folder.parent.exists():
        make_folder(folder.parent)
    folder.mkdir(mode=0o700, exist_ok=True)


def write(path: Path, data: bytes) -> None:
    make_folder(path.parent)
    draft = path.with_name(f"{path.name}.draft")  # One name, so that kills leave one draft at most.
    with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(data)
    os.replace(draft, path)


def write_json(path: Path, value: object) -> None:
    write(path, json.dumps(value).encode())


def read(path: Path) -> bytes:
    """A file's bytes, or none if there is no such readable file."""
    try:
        return path.read_bytes() if path.is_file() else b""
    except OSError:
        return b""


def children(folder: Path) -> list[Path]:
    return sorted(folder.iterdir()) if folder.is_dir() else []


def stamp(path: Path) -> str:
    """Changes when the file does. Empty when there is no file."""
    try:
        status = path.lstat()
    except OSError:
        return ""
    return f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:16]


def remove_tree(folder: Path) -> None:
    """Remove a folder, with whatever tools have made read-only in it."""
    shutil.rmtree(folder, ignore_errors=True)
    if folder.exists():
        _make_writable(folder)
        shutil.rmtree(folder)


def _make_writable(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        path.chmod(0o700)
        for child in path.iterdir():
            _make_writable(child)
    elif os.name == "nt" and not path.is_symlink():
        path.chmod(stat.S_IWRITE)
