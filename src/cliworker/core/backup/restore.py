"""Restoring a backup. It is unpacked and checked in full before anything else is touched."""

import json
import os
import shutil
import sqlite3
import stat
import tempfile
import time
import zlib
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, ExitStack, closing
from dataclasses import replace
from pathlib import Path
from zipfile import BadZipFile, ZipFile, ZipInfo

from cliworker.atomic import replace_file
from cliworker.core.backup.contents import CONFIG, DATABASE, FOLDERS, FORMAT, MANIFEST, Manifest
from cliworker.model.base import Data
from cliworker.model.errors import Refused
from cliworker.store.api import Store
from cliworker.workspace import disk
from cliworker.workspace.git import make_repository
from cliworker.workspace.isolation import Record
from cliworker.workspace.layout import Layout

_REPLACED = (DATABASE, f"{DATABASE}-wal", f"{DATABASE}-shm", *FOLDERS)
_DAMAGE = (
    *(BadZipFile, zlib.error, sqlite3.Error, EOFError),
    *(LookupError, RuntimeError, TypeError, ValueError),
)


class Restored(Data):
    backup: Manifest
    previous: Path | None
    """Where the state that was there has gone."""
    config: Path
    """Where the backup's config is: in force if there was none, else beside that one."""


def restore(
    source: Path,
    state: Path,
    config: Path,
    environment: Mapping[str, str],
    alone: Callable[[], AbstractContextManager[object]],
) -> Restored:
    """Inside `alone()`, no service uses the state."""
    try:
        with ZipFile(source) as archive:
            manifest = _read_manifest(archive)
            disk.make_folder(state := state.resolve())
            with tempfile.TemporaryDirectory(prefix="restoring-", dir=state) as folder:
                _unpack(archive, staged := Path(folder))
                _settle_in(staged, manifest.state, state, environment)
                with alone():
                    previous = _swap(staged, state)
                placed = _place_config(staged / CONFIG, config)
    except _DAMAGE as error:
        raise Refused(f"{source} is damaged, or is no cliworker backup: {error}") from None
    except OSError as error:
        raise Refused(f"Cannot restore {source}: {error}.") from None
    return Restored(backup=manifest, previous=previous, config=placed)


def _read_manifest(archive: ZipFile) -> Manifest:
    facts = json.loads(archive.read(MANIFEST))
    if facts["format"] > FORMAT:
        raise Refused(f"{archive.filename} was made by a newer cliworker. Upgrade this one.")
    return Manifest.model_validate(facts)


def _unpack(archive: ZipFile, staged: Path) -> None:
    if sum(entry.file_size for entry in archive.infolist()) > shutil.disk_usage(staged).free:
        raise Refused(f"{archive.filename} unpacks to more than the disk has free.")
    links = {entry for entry in archive.infolist() if stat.S_ISLNK(entry.external_attr >> 16)}
    for entry in archive.infolist():
        if entry not in links:
            is_executable = entry.is_dir() or entry.external_attr >> 16 & stat.S_IXUSR
            os.chmod(archive.extract(entry, staged), 0o700 if is_executable else 0o600)
    for folder, _, _ in os.walk(staged):
        os.chmod(folder, 0o700)
    for name in (DATABASE, CONFIG):
        archive.getinfo(name)
    for link in links:  # Last, so that nothing is written through one.
        _link_path(staged, link).symlink_to(os.fsdecode(archive.read(link)))


def _link_path(staged: Path, link: ZipInfo) -> Path:
    """Links belong inside a lane's folder or a copy, and never where we write."""
    path = staged / link.filename
    inside = path.is_relative_to(staged) and path.parent.resolve() == path.parent
    places = {("lanes",): 2, ("workspaces", "copies"): 4}
    parts = path.relative_to(staged).parts if inside else ()
    if ".git" in parts or not any(
        parts[: len(top)] == top and len(parts) > depth for top, depth in places.items()
    ):
        raise ValueError(f"it has a link at {link.filename!r}.")
    return path


def _settle_in(staged: Path, old: Path, new: Path, environment: Mapping[str, str]) -> None:
    """Fit what was unpacked to the place where it will be."""
    _move_workers(staged, old, new)
    for folder in (*_move_copies(staged, old, new), *staged.glob("lanes/*/")):
        make_repository(folder, environment)


def _moved(path: Path, old: Path, new: Path) -> Path:
    return new / path.relative_to(old) if path.is_relative_to(old) else path


def _move_workers(staged: Path, old: Path, new: Path) -> None:
    with closing(sqlite3.connect(staged / DATABASE)) as database:
        if (found := database.execute("PRAGMA quick_check").fetchone()[0]) != "ok":
            raise ValueError(found)
        database.execute("SELECT 1 FROM workers")
    with closing(Store(staged / DATABASE)) as store, store.transaction():
        for worker in [*store.workers.latest(), *store.workers.latest(removed=True)]:
            if (directory := _moved(worker.directory, old, new)) != worker.directory:
                project = _moved(worker.project, old, new)
                store.workers.update(worker.id, directory=directory, project=project)


def _move_copies(staged: Path, old: Path, new: Path) -> list[Path]:
    """A copy's record and the name of its snapshots both hold its path. Returns the copies."""
    layout = Layout(staged / "workspaces", None)
    copies: list[Path] = []
    for file in layout.copies.glob("*.json"):
        if record := Record.load(file):
            was = Path(record.copy)
            layout.store(was).folder.rename(layout.store(now := _moved(was, old, new)).folder)
            disk.write_json(file, vars(replace(record, copy=str(now))))
            copies += layout.copies.glob(f"{file.stem}/*")
    return copies


def _swap(staged: Path, state: Path) -> Path | None:
    """What is there is moved aside, and comes back if a later move fails."""
    present = [name for name in _REPLACED if os.path.lexists(state / name)]
    prefix = time.strftime("before-restore-%Y%m%d-")
    aside = Path(tempfile.mkdtemp(prefix=prefix, dir=state)) if present else None
    moves = [(state / name, aside / name) for name in present if aside]
    moves += [(staged / name, state / name) for name in (DATABASE, *FOLDERS)]
    with ExitStack() as undo:
        for source, target in moves:
            if os.path.lexists(source):
                source.rename(target)
                undo.callback(target.rename, source)
        undo.pop_all()
    return aside


def _place_config(saved: Path, config: Path) -> Path:
    disk.make_folder(config.parent)
    if os.path.lexists(config):
        descriptor, name = tempfile.mkstemp(".toml", "config-from-backup-", config.parent)
        os.close(descriptor)
        config = Path(name)
    replace_file(config, saved.read_bytes())
    return config
