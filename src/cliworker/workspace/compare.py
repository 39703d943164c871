"""The difference between two snapshots."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Literal

from cliworker.model.change import Change
from cliworker.workspace import paths
from cliworker.workspace.store import Store, tree_of

Counts = tuple[int | None, int | None]
_DIFF = ("diff-tree", "-r", "--no-renames")


@dataclass(frozen=True)
class Entry:
    mode: int
    blob: str


@dataclass(frozen=True)
class Edit:
    path: str
    old: Entry | None
    new: Entry | None


def changes(store: Store, before: str, after: str) -> list[Change]:
    fields = paths.split(_diff_tree(store, before, after, "-z", "--raw", "--numstat"))
    # Two raw fields for each file, then one of counts for each.
    raw = len(fields) // 3 * 2
    found = _edits(fields[:raw])
    lines = {edit.path: counts(field) for edit, field in zip(found, fields[raw:], strict=True)}
    return by_path(
        change(edit.path, bool(edit.old), bool(edit.new), lines[edit.path])
        for edit in _real(store, before, after, found)
    )


def edits(store: Store, before: str, after: str) -> list[Edit]:
    return _real(store, before, after, _all_edits(store, before, after))


def patches(store: Store, before: str, after: str) -> dict[str, str]:
    found = _all_edits(store, before, after)
    texts = dict(zip(found, _by_file(_diff_tree(store, before, after, "-p")), strict=True))
    return {edit.path: texts[edit] for edit in _real(store, before, after, found)}


def selected(directory: Path, changed: Iterable[str], given: Collection[str]) -> set[str]:
    """The changed paths that the given files and folders select; all, if none is given."""
    places = {paths.place(directory, path) for path in given or ["."]}
    return {path for path in changed if not places.isdisjoint(paths.places_of(path))}


def change(path: str, existed: bool, exists: bool, lines: Counts) -> Change:
    status: Literal["added", "modified", "deleted"]
    status = "modified" if existed and exists else "added" if exists else "deleted"
    return Change(path=paths.shown(path), status=status, added=lines[0], removed=lines[1])


def by_path(unordered: Iterable[Change]) -> list[Change]:
    return sorted(unordered, key=lambda change: change.path)


def counts(numstat: str) -> Counts:
    added, removed, _ = numstat.split("\t", 2)
    return (None, None) if added == "-" else (int(added), int(removed))


def _diff_tree(store: Store, before: str, after: str, *options: str) -> bytes:
    if tree_of(before) == tree_of(after):
        return b""
    store.require(before, after)
    return store.reading_git()(*_DIFF, *options, tree_of(before), tree_of(after))


def _all_edits(store: Store, before: str, after: str) -> list[Edit]:
    return _edits(paths.split(_diff_tree(store, before, after, "-z", "--raw")))


def _edits(fields: list[str]) -> list[Edit]:
    return [_edit(*pair) for pair in zip(fields[::2], fields[1::2], strict=True)]


def _edit(raw: str, path: str) -> Edit:
    old_mode, new_mode, old_blob, new_blob, _ = raw[1:].split()
    return Edit(path, _entry(old_mode, old_blob), _entry(new_mode, new_blob))


def _entry(mode: str, blob: str) -> Entry | None:
    return Entry(int(mode, 8), blob) if int(mode) else None


def _real(store: Store, before: str, after: str, found: list[Edit]) -> list[Edit]:
    """Without the files that only came into view, or went out of it."""
    if not found:
        return []
    unseen_before, unseen_after = store.gaps(before), store.gaps(after)
    return [
        edit
        for edit in found
        if (edit.old or edit.path not in unseen_before)
        and (edit.new or edit.path not in unseen_after)
    ]


def _by_file(patch: bytes) -> list[str]:
    sections = re.split(rb"^(?=diff --git )", patch, flags=re.MULTILINE)
    # A file that became a link has two sections under one heading.
    files = groupby(sections[1:], key=lambda section: section.partition(b"\n")[0])
    return [b"".join(group).decode(errors="backslashreplace") for _, group in files]
