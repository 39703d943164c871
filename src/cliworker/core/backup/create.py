"""Making a backup, while workers go on."""

import os
import sqlite3
import stat
import tempfile
import time
import tomllib
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import tomlkit

from cliworker.config.file import ConfigFile
from cliworker.core.backup.contents import CONFIG, DATABASE, MANIFEST, Manifest
from cliworker.model.errors import Refused
from cliworker.model.worker import Worker
from cliworker.store.api import Store
from cliworker.text import decode
from cliworker.workspace.isolation import bases
from cliworker.workspace.layout import Layout

# They hold for this service alone. A restored `tree` would even have a living process ended.
_PASSING_RECORDS = ("tree", "question", "quota", "quota-agreement", "catalog")


def create(state: Path, config: Path, target: Path) -> Manifest:
    """The file appears whole or not at all."""
    if os.path.lexists(target):
        raise Refused(f"{target} already exists. Choose another name.")
    if not (state / DATABASE).exists():
        raise Refused("There is nothing to back up yet.")
    try:
        with tempfile.TemporaryDirectory(prefix=".cliworker-", dir=target.parent) as scratch:
            (draft := Path(scratch, "draft")).touch(mode=0o600)
            with ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as zip:
                manifest = _fill(zip, state.resolve(), config, Path(scratch, DATABASE))
            draft.rename(target)
    except (OSError, sqlite3.Error, UnicodeError) as error:
        raise Refused(f"Cannot back up to {target}: {error}.") from None
    return manifest


def _fill(archive: ZipFile, state: Path, config: Path, database: Path) -> Manifest:
    settings, left_out = _without_secrets(config)
    archive.writestr(CONFIG, settings)
    workers = _copy_database(state / DATABASE, database)
    archive.write(database, DATABASE)
    for path in _files(state):
        if not path.is_relative_to(database.parent.resolve()):
            _add(archive, path, path.relative_to(state).as_posix())
    manifest = Manifest(
        made_at=time.time(),
        state=state,
        workers=len(workers),
        lanes=[it.name for it in workers if it.lane and it.lane.own_folder and not it.lane.host],
        copies=[it.name for it in workers if it.isolated and not it.isolated.discarded],
        left_out=left_out,
    )
    archive.writestr(MANIFEST, manifest.model_dump_json(indent=2))
    return manifest


def _copy_database(source: Path, copy: Path) -> list[Worker]:
    """As it was at one moment. A reader holds up no writer."""
    with closing(sqlite3.connect(source)) as live:
        live.execute("VACUUM INTO ?", (str(copy),))
    with closing(sqlite3.connect(copy)) as copied, copied:
        copied.execute("PRAGMA secure_delete = ON")
        copied.executemany("DELETE FROM records WHERE kind = ?", zip(_PASSING_RECORDS))
    with closing(Store(copy)) as store:
        return [*store.workers.latest(), *store.workers.latest(removed=True)]


def _without_secrets(config: Path) -> tuple[str, list[str]]:
    """Comments go too: they are where old keys end up."""
    ConfigFile(config).current()
    settings = tomllib.loads(decode(config.read_bytes(), config)) if config.exists() else {}
    left_out = ["notice_command"] if settings.pop("notice_command", None) else []
    for name, table in settings.get("cli", {}).items():
        if table.pop("env", None):
            table["enabled"] = False  # Without its variables it might run on another account.
            left_out.append(f"cli.{name}.env")
    return tomlkit.dumps(settings), left_out


def _files(state: Path) -> Iterator[Path]:
    """A file that names a snapshot comes before it, so none names one that was missed."""
    layout = Layout(state / "workspaces", None)
    yield from _walk(state / "lanes")
    yield from state.glob("workers/*/*.jsonl")
    yield from _walk(layout.copies)
    for copy in bases(layout):
        yield from _walk(layout.store(copy).folder)


def _walk(top: Path) -> Iterator[Path]:
    """Without `.git`, which is large, and whose config may hold a token."""
    with suppress(FileNotFoundError):
        entries = [entry for entry in top.iterdir() if entry.name != ".git"]
        folders = {entry for entry in entries if entry.is_dir() and not entry.is_symlink()}
        yield from (top, *(entry for entry in entries if entry not in folders))
        for folder in folders:
            yield from _walk(folder)


def _add(archive: ZipFile, path: Path, name: str) -> None:
    with suppress(FileNotFoundError):  # A worker has just deleted it.
        if path.is_symlink():
            link = ZipInfo(name)
            link.external_attr = stat.S_IFLNK << 16
            archive.writestr(link, os.fsencode(os.readlink(path)))
        elif path.is_file() or path.is_dir():
            archive.write(path, name)
