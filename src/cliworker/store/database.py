"""The database file and its format."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cliworker.model.errors import Refused

FORMAT_VERSION = 1

_TABLES = f"""
BEGIN;
CREATE TABLE workers (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    project TEXT NOT NULL,
    name TEXT NOT NULL,
    conversation TEXT,
    removed INTEGER NOT NULL,
    touched REAL NOT NULL,
    data TEXT NOT NULL,
    UNIQUE (name, project)
);
CREATE INDEX workers_by_project ON workers (project, touched);
CREATE INDEX workers_by_conversation ON workers (conversation, touched);
CREATE TABLE runs (
    worker INTEGER NOT NULL REFERENCES workers ON DELETE CASCADE,
    number INTEGER NOT NULL,
    ended REAL,
    data TEXT NOT NULL,
    PRIMARY KEY (worker, number)
);
CREATE INDEX runs_by_end ON runs (ended);
CREATE TRIGGER ended_runs_are_immutable BEFORE UPDATE ON runs WHEN old.ended IS NOT NULL
BEGIN SELECT raise(ABORT, 'an ended run is immutable'); END;
CREATE TABLE events (
    worker INTEGER NOT NULL REFERENCES workers ON DELETE CASCADE,
    seq INTEGER NOT NULL,
    run INTEGER NOT NULL,
    data TEXT NOT NULL,
    PRIMARY KEY (worker, seq)
);
CREATE INDEX events_by_run ON events (worker, run, seq);
CREATE TABLE notices (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    conversation TEXT NOT NULL,
    worker INTEGER REFERENCES workers ON DELETE CASCADE,
    job TEXT NOT NULL,
    data TEXT NOT NULL
);
CREATE INDEX notices_by_conversation ON notices (conversation, job);
CREATE TABLE records (
    kind TEXT NOT NULL,
    key TEXT NOT NULL,
    data TEXT NOT NULL,
    PRIMARY KEY (kind, key)
);
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""


def open_database(path: Path) -> sqlite3.Connection:
    if not path.exists():
        path.touch(mode=0o600)
    # The short timeout keeps a lock that another program holds from freezing the service.
    connection = sqlite3.connect(path, timeout=0.1, isolation_level=None)
    try:
        _prepare(connection, path)
    except sqlite3.Error as error:
        connection.close()
        raise Refused(f"Cannot open {path}: {error}. Nothing in it was changed.") from None
    except Refused:
        connection.close()
        raise
    return connection


def _prepare(connection: sqlite3.Connection, path: Path) -> None:
    [version] = connection.execute("PRAGMA user_version").fetchone()
    if version > FORMAT_VERSION:
        raise Refused(
            f"{path} was written by a newer cliworker (format {version}; this one reads up to "
            f"{FORMAT_VERSION}). It was left untouched. Upgrade cliworker."
        )
    # A commit to the log survives kill -9 without waiting for the disk.
    connection.executescript(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON;"
    )
    if version == 0:
        connection.executescript(_TABLES)


@contextmanager
def transaction(connection: sqlite3.Connection) -> Iterator[None]:
    """All or nothing; it may nest. Never await inside one."""
    if connection.in_transaction:
        yield
        return
    connection.execute("BEGIN IMMEDIATE")
    with connection:
        yield
