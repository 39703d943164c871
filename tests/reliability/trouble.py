"""Ways to make the store fail. Each lasts as long as its block."""

import os
import sqlite3
import subprocess
from contextlib import closing, contextmanager, suppress

import psutil


def database(box):
    return box.cliworker_home / "state" / "cliworker.db"


@contextmanager
def locked_database(box):
    with closing(sqlite3.connect(database(box), timeout=30, isolation_level=None)) as connection:
        connection.execute("BEGIN IMMEDIATE")
        yield


@contextmanager
def no_file_may_grow(process):
    """A full disk as one process sees it, with no need for root."""
    limits = process.rlimit(psutil.RLIMIT_FSIZE)
    process.rlimit(psutil.RLIMIT_FSIZE, (0, limits[1]))
    try:
        yield
    finally:
        with suppress(psutil.NoSuchProcess):
            process.rlimit(psutil.RLIMIT_FSIZE, limits)


@contextmanager
def small_disk(folder, mebibytes):
    """Yields whether `folder` is now a file system of its own. That takes the right to mount."""
    options = f"size={mebibytes}m,mode=0700"
    command = ["mount", "-t", "tmpfs", "-o", options, "tmpfs", folder]
    mount = subprocess.run(command, capture_output=True)
    try:
        yield mount.returncode == 0
    finally:
        if mount.returncode == 0:
            subprocess.run(["umount", "--lazy", folder], check=True)


@contextmanager
def full_disk(folder):
    assert os.path.ismount(folder), "Only a disk of our own may be filled."
    ballast = folder / "ballast"
    try:
        with open(ballast, "wb", buffering=0) as file, suppress(OSError):
            while True:
                file.write(bytes(1 << 20))
        yield
    finally:
        ballast.unlink(missing_ok=True)
