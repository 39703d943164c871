"""Carrying the difference between two snapshots onto a directory as it is now."""

import os
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from cliworker.model.change import Change
from cliworker.model.errors import Conflict, Refused
from cliworker.workspace import compare, content, disk, paths, snapshot
from cliworker.workspace.compare import Edit
from cliworker.workspace.git import Git
from cliworker.workspace.journal import Journal
from cliworker.workspace.layout import Layout
from cliworker.workspace.merge import Unmergeable, merge
from cliworker.workspace.store import Gaps


def between(
    layout: Layout,
    directory: Path,
    snapshots: tuple[str, str],
    env: Mapping[str, str],
    only: Collection[str],
) -> list[Change]:
    """Carry the difference between two of a directory's own snapshots onto it."""
    store = layout.store(directory)
    with store.lock:
        edits = compare.edits(store, *snapshots)
        changed = [edit.path for edit in edits]
        for given in only:
            if not compare.selected(directory, changed, [given]):
                raise Refused(f"That run did not change {paths.shown(given)}. Its diff lists all.")
        chosen = compare.selected(directory, changed, only)
        edits = [edit for edit in edits if edit.path in chosen]
        return carry(layout, store.reading_git(), edits, directory, env, {}) if edits else []


def carry(
    layout: Layout,
    source: Git,
    edits: list[Edit],
    directory: Path,
    env: Mapping[str, str],
    outcome: dict[str, str],
) -> list[Change]:
    """Make edits, whose files `source` holds, in a directory. See `Journal` for `outcome`."""
    with layout.store(directory).lock:
        _, gaps = snapshot.take(layout, directory, env)
        journal = Journal(layout.journals / os.urandom(8).hex(), directory, outcome=outcome)
        try:
            _plan(journal, source, edits, gaps)
            changes = _changes(journal, source)
            journal.commit()
        except OSError as error:
            raise Refused(f"Nothing was changed: {error}") from error
        finally:
            journal.discard()
    return changes


def recover(layout: Layout) -> None:
    for folder in disk.children(layout.journals):
        journal = Journal.load(folder)
        if journal is None:
            disk.remove_tree(folder)
        elif journal.directory.is_dir():  # Else it waits: the disk may be mounted later.
            with layout.store(journal.directory).lock, suppress(Refused):
                journal.finish()
            journal.discard()


def _plan(journal: Journal, source: Git, edits: list[Edit], gaps: Gaps) -> None:
    unseen = [e.path for e in edits if e.path in gaps and _exists(journal.directory, e.path)]
    _refuse(unseen, "are ignored or could not be measured", "Move them away")
    clashes = []
    with content.loader(source) as load:
        for edit in edits:
            ours = content.read(journal.directory, edit.path)
            try:
                merged = merge(source, journal.folder, load(edit.old), ours, load(edit.new))
            except Unmergeable:
                clashes.append(edit.path)
            else:
                if merged != ours:
                    journal.add(edit.path, ours, merged)
    clashes += _obstructed(journal)
    _refuse(clashes, "have other edits that cannot be merged", "Set those edits aside")


def _refuse(files: list[str], why: str, advice: str) -> None:
    if names := sorted(map(paths.shown, files)):
        message = f"Nothing was changed, because these files {why}: {paths.listed(names)}."
        raise Conflict(f"{message} {advice} and try again.", names)


def _exists(directory: Path, path: str) -> bool:
    return not content.obstacle(directory, path) and os.path.lexists(directory / path)


def _obstructed(journal: Journal) -> Iterator[str]:
    """New files with something in their way that is not about to be deleted."""
    deleted = {step.path for step in journal.steps if "new" not in step.modes}
    for path in (step.path for step in journal.steps if "old" not in step.modes):
        above = content.obstacle(journal.directory, path)
        if not deleted.issuperset([above] if above else _occupants(journal.directory, path)):
            yield path


def _occupants(directory: Path, path: str) -> Iterator[str]:
    here = directory / path
    if here.is_dir() and not here.is_symlink():
        for child in here.iterdir():
            yield from _occupants(directory, f"{path}/{child.name}")
    elif os.path.lexists(here):
        yield path


def _changes(journal: Journal, git: Git) -> list[Change]:
    if not journal.steps:
        return []
    sides = (str(journal.folder / side) for side in ("old", "new"))
    output = git.run("diff", "--no-index", "--no-renames", "--numstat", "-z", *sides).stdout
    # Each file has three fields: its counts, its old path and its new.
    fields = paths.split(output)
    numbers = (int(Path(file).name) for file in fields[2::3])
    lines = dict(zip(numbers, map(compare.counts, fields[::3]), strict=True))
    return compare.by_path(
        compare.change(s.path, "old" in s.modes, "new" in s.modes, lines.get(s.number, (0, 0)))
        for s in journal.steps
    )
