"""Private copies of a project: making one, and bringing its work back."""

import filecmp
import json
import os
import posixpath
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from cliworker.model.change import Change
from cliworker.model.errors import Conflict, Refused
from cliworker.workspace import compare, disk, ignore, paths, project, replica, snapshot, transplant
from cliworker.workspace.git import find_git
from cliworker.workspace.journal import Journal
from cliworker.workspace.layout import Layout
from cliworker.workspace.project import Repository
from cliworker.workspace.store import Gaps, tree_of


@dataclass(frozen=True)
class Record:
    """`original` is the folder that was copied; the worker started in its `subfolder`."""

    original: str
    copy: str
    subfolder: str
    # The copy's snapshot from which its work is reckoned.
    base: str = ""
    # What that snapshot could not hold, with a stamp to tell whether it has changed since.
    unmeasured: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def load(cls, file: Path) -> "Record | None":
        text = disk.read(file)
        return cls(**json.loads(text)) if text else None


def bases(layout: Layout) -> dict[Path, list[str]]:
    """The snapshots that copies need kept, now or once an interrupted `apply` is finished."""
    journals = filter(None, map(Journal.load, disk.children(layout.journals)))
    pending = [Record(**json.loads(text)) for j in journals for text in j.outcome.values()]
    needed: dict[Path, list[str]] = {}
    for record in filter(None, [*pending, *map(Record.load, layout.copies.glob("*.json"))]):
        needed.setdefault(Path(record.copy), []).append(record.base)
    return needed


class Isolation:
    """One named copy. It exists once its record does."""

    def __init__(self, layout: Layout, name: str) -> None:
        self._layout, self._name = layout, name
        self._folder = layout.copies / disk.digest(name)
        self._file = self._folder.with_suffix(".json")
        self._lock = layout.lock(name)

    def create(self, directory: Path, env: Mapping[str, str]) -> Path:
        with self._lock:
            record = Record.load(self._file) or self._make(directory, env)
        if Path(record.original, record.subfolder) != directory:
            raise Refused(f"{self._name} already has a copy of another folder. Discard it first.")
        return Path(record.copy, record.subfolder)

    def mark_prepared(self, env: Mapping[str, str]) -> None:
        with self._lock:
            record = self._record()
            self._save(self._advanced(record, *self._measure(record, env)))

    def unapplied(self, env: Mapping[str, str]) -> list[Change]:
        with self._lock:
            record = self._record()
            now, gaps = self._measure(record, env)
            measured = compare.changes(self._layout.store(Path(record.copy)), record.base, now)
            found = {c.path: c for c in (*measured, *_unmeasured_work(record, gaps))}
        return _from_subfolder(record, compare.by_path(found.values()))

    def unapplied_diff(self, env: Mapping[str, str]) -> dict[str, str]:
        with self._lock:
            record = self._record()
            now, gaps = self._measure(record, env)
            patches = compare.patches(self._layout.store(Path(record.copy)), record.base, now)
        texts = {paths.shown(path): text for path, text in patches.items()}
        for work in _unmeasured_work(record, gaps):
            texts[work.path] = f"{work.path} was {work.status}, but could not be measured.\n"
        return {_relative(record, path): texts[path] for path in sorted(texts)}

    def apply(self, env: Mapping[str, str]) -> list[Change]:
        with self._lock:
            record = self._record()
            now, gaps = self._measure(record, env)
            _refuse_unmeasured(record, _unmeasured_work(record, gaps))
            store = self._layout.store(Path(record.copy))
            edits = compare.edits(store, record.base, now)
            outcome = {str(self._file): json.dumps(vars(self._advanced(record, now, gaps)))}
            made = transplant.carry(
                self._layout, store.reading_git(), edits, Path(record.original), env, outcome
            )
        return _from_subfolder(record, made)

    def discard(self) -> None:
        with self._lock:
            self._file.unlink(missing_ok=True)
            disk.remove_tree(self._folder)

    def _make(self, directory: Path, env: Mapping[str, str]) -> Record:
        repository = ignore.surroundings(
            find_git(env), directory, self._layout.root, env
        ).repository
        if repository and repository.top != directory and project.is_home(repository.top, env):
            repository = None  # Dotfiles: the home folder is no part of the project.
        original = repository.top if repository else directory
        copy = self._folder / (original.name or "project")
        record = Record(str(original), str(copy), directory.relative_to(original).as_posix())
        try:
            disk.remove_tree(self._folder)
            _fill(self._layout, original, copy, env)
            (copy / record.subfolder).mkdir(parents=True, exist_ok=True)
            return self._save(self._advanced(record, *self._measure(record, env)))
        except (Refused, OSError) as error:
            disk.remove_tree(self._folder)
            raise Refused(f"{paths.shown(original)} could not be copied. {error}") from error

    def _record(self) -> Record:
        if record := Record.load(self._file):
            return record
        raise Refused(f"{self._name} has no private copy: it was discarded, or never isolated.")

    def _save(self, record: Record) -> Record:
        disk.write_json(self._file, vars(record))
        return record

    def _measure(self, record: Record, env: Mapping[str, str]) -> tuple[str, Gaps]:
        return snapshot.take(self._layout, Path(record.copy), env)

    def _advanced(self, record: Record, now: str, gaps: Gaps) -> Record:
        stamps = {path: disk.stamp(Path(record.copy, path)) for path in gaps.unmeasured}
        # With no gaps, a file that later comes into view counts as work, and is carried.
        store = self._layout.store(Path(record.copy))
        with store.lock:
            return replace(record, base=store.add(tree_of(now), Gaps()), unmeasured=stamps)


def _fill(layout: Layout, original: Path, copy: Path, env: Mapping[str, str]) -> None:
    store = layout.store(original)
    with store.lock:
        taken, gaps = snapshot.take(layout, original, env)
        git, latest = store.reading_git(), store.latest()
        files = paths.split(git("ls-tree", "-rz", "--name-only", tree_of(taken)))
    found = {f: Repository.at(original / f) for f in ("", *(latest.nested if latest else ()))}
    repositories = {folder: repository for folder, repository in found.items() if repository}
    tracked = {f + p for f, r in repositories.items() for p in r.tracked(git.program, r.top)}
    files += gaps.unmeasured
    installed = _environments(files)
    wanted = (path for path in files if path in tracked or not paths.is_among(path, installed))
    replica.copy_files(original, copy, wanted)
    for folder, repository in repositories.items():
        replica.copy_repository(git.program, repository, copy / folder)


def _environments(files: list[str]) -> set[str]:
    """Installed packages point back at the original, so a copy installs its own."""
    virtual = {path.removesuffix("pyvenv.cfg") for path in files if path.endswith("/pyvenv.cfg")}
    folders = {folder for path in files for folder in paths.folders_above(path)}
    return virtual | {folder for folder in folders if f"/{folder}".endswith("/node_modules/")}


def _unmeasured_work(record: Record, gaps: Gaps) -> list[Change]:
    """What changed in the copy, is in no snapshot, and has not been carried over by hand."""
    stamps, work = record.unmeasured, []
    for path in sorted({*stamps, *gaps.unmeasured}):
        mine, theirs = Path(record.copy, path), Path(record.original, path)
        if disk.stamp(mine) != stamps.get(path) and not _same(mine, theirs):
            existed, exists = os.path.lexists(theirs), os.path.lexists(mine)
            work.append(compare.change(path, existed, exists, (None, None)))
    return work


def _same(mine: Path, theirs: Path) -> bool:
    try:
        return filecmp.cmp(mine, theirs, shallow=False)
    except OSError:
        return not os.path.lexists(mine) and not os.path.lexists(theirs)


def _refuse_unmeasured(record: Record, work: list[Change]) -> None:
    if names := [change.path for change in work]:
        raise Conflict(
            f"Nothing was applied, because these files in {paths.shown(record.copy)} are too "
            f"large or cannot be read: {paths.listed(names)}. Copy them to the project by hand, "
            "or delete them, and apply again.",
            names,
        )


def _relative(record: Record, path: str) -> str:
    return posixpath.relpath(f"/{path}", f"/{paths.shown(record.subfolder)}")


def _from_subfolder(record: Record, changes: list[Change]) -> list[Change]:
    return [c.model_copy(update={"path": _relative(record, c.path)}) for c in changes]
