"""Bringing a store up to date with its directory. When nothing changed, this is one process."""

import os
from collections.abc import Mapping
from pathlib import Path

from cliworker.workspace import disk, ignore, limits, paths, project
from cliworker.workspace.git import GitFailed, find_git
from cliworker.workspace.index import Index, Scan
from cliworker.workspace.intake import UNREADABLE, Intake, TooLarge
from cliworker.workspace.layout import BY_PRODUCTS, Layout
from cliworker.workspace.project import Repository
from cliworker.workspace.store import Gaps, Latest, tree_of


class Survey:
    """The making of one snapshot. The caller holds the store's lock."""

    def __init__(self, layout: Layout, directory: Path, env: Mapping[str, str]) -> None:
        self._directory, self._program = directory, find_git(env)
        self._store = layout.store(directory)
        self._store.open(directory)
        self._index = Index(self._store.working_git(self._program, directory))
        self._intake = Intake(directory)

        latest = self._store.latest()
        self._last = latest if latest and self._store.has(latest.snapshot) else None
        gaps = self._store.gaps(self._last.snapshot) if self._last else Gaps()
        self._ignored, self._forced = gaps.ignored, set(gaps.forced)
        self._nested = set(self._last.nested if self._last else ())
        self._indexes = self._last.indexes if self._last else ""

        around = ignore.surroundings(self._program, directory, layout.root, env)
        self._repository, self._ours = around.repository, layout.ours_in(directory)
        by_products = BY_PRODUCTS if directory.is_relative_to(layout.copies) else ()
        self._rules = [*around.rules, *by_products, *map(ignore.literal, self._ours)]
        known = self._last or (self._repository and not project.is_home(directory, env))
        self._seconds = limits.SCAN_SECONDS if known else limits.GLANCE_SECONDS

        self._tried: set[str] = set()
        self._altered = False

    def take(self) -> tuple[str, Gaps]:
        rules_changed = self._write_rules()
        self._index.reshape(self._last.backdated if self._last else (), ())
        while self._update(self._scan(), rules_changed):
            rules_changed = False
        gaps = Gaps(
            self._ignored, sorted(self._forced), dict(sorted(self._intake.unmeasured.items()))
        )
        snapshot = self._store.add(self._tree(), gaps)
        rules = disk.digest(self._rules)
        nested, backdated = sorted(self._nested), sorted(self._intake.backdated)
        latest = Latest(self._program, snapshot, rules, self._indexes, nested, backdated)
        if latest != self._last:
            self._store.set_latest(latest)
        return snapshot, gaps

    def _write_rules(self) -> bool:
        file, text = self._store.folder / "info" / "exclude", os.fsencode("\n".join(self._rules))
        if disk.read(file) != text:
            disk.write(file, text)
        return self._last is not None and self._last.rules != disk.digest(self._rules)

    def _scan(self) -> Scan:
        try:
            scan = self._index.scan(self._seconds)
        except TimeoutError:
            raise TooLarge(f"listing it takes more than {self._seconds:g} seconds") from None
        if "." in scan.unreadable:
            raise PermissionError("the folder cannot be read")
        self._intake.turn_away(scan.unreadable, UNREADABLE)
        # A .gitignore can overrule the rule that hides our own folder.
        scan.new, scan.nested = self._not_ours(scan.new), self._not_ours(scan.nested)
        return scan

    def _update(self, scan: Scan, rules_changed: bool) -> bool:
        """Act on a scan. True if that changed what git looks at, so that it must look again."""
        stale = self._review(scan, rules_changed)
        nested, forced = self._untried(scan.nested), self._untried(self._missed(scan))
        files = self._intake.admit([p for p in scan.new + scan.modified + forced if p not in stale])
        remove = {*scan.deleted, *scan.modified, *stale} - files
        self._index.reshape(remove, nested)
        self._intake.turn_away(self._index.add(files), "git cannot store that name")
        self._nested.update(nested)
        self._altered |= bool(scan.staged or files or remove)
        now_folders = any(os.path.isdir(self._directory / path) for path in remove)
        return bool(stale or nested or now_folders or files.intersection(forced))

    def _review(self, scan: Scan, rules_changed: bool) -> set[str]:
        """Follow changes in what is ignored or tracked. Returns the files to stop covering."""
        shifted = set(scan.ignored).symmetric_difference(self._ignored)
        touched = (*scan.new, *scan.modified, *scan.deleted, *shifted)
        rules_changed |= any(path.endswith(".gitignore") for path in touched)
        repositories = self._repositories()
        indexes = disk.digest([disk.stamp(r.git_dir / "index") for r in repositories.values()])
        if not (rules_changed or shifted or indexes != self._indexes):
            return set()
        self._ignored, self._indexes = scan.ignored, indexes
        may_hold_ignored = (rules_changed and self._last is not None) or self._forced
        held = set(self._index.ignored() if may_hold_ignored else ())
        ignored = held.union(scan.ignored)
        tracked = self._tracked(repositories) if ignored else []
        # Remembering the deleted ones tells their deletion from their being ignored.
        deleted = {path for path in self._forced if not os.path.lexists(self._directory / path)}
        self._forced = deleted | {path for path in tracked if paths.is_among(path, ignored)}
        return held - self._forced

    def _missed(self, scan: Scan) -> list[str]:
        """Files that the project tracks and the scan passed over as ignored."""
        ignored = set(scan.ignored)
        return [path for path in self._forced if paths.is_among(path, ignored)]

    def _repositories(self) -> dict[str, Repository]:
        found = {folder: Repository.at(self._directory / folder) for folder in sorted(self._nested)}
        self._nested = {folder for folder in found if found[folder]}
        return {folder: r for folder, r in {"": self._repository, **found}.items() if r}

    def _tracked(self, repositories: Mapping[str, Repository]) -> list[str]:
        tracked = []
        for folder, repository in repositories.items():
            try:
                files = repository.tracked(self._program, self._directory / folder)
            except GitFailed:
                continue  # A repository that git cannot read tracks nothing.
            tracked += [folder + path for path in files]
        return self._not_ours(tracked)

    def _tree(self) -> str:
        last = tree_of(self._last.snapshot) if self._last else None
        if last and not self._altered and self._store.is_head(last):
            return last
        tree = self._index.write_tree()
        self._store.set_head(tree)
        return tree

    def _not_ours(self, found: list[str]) -> list[str]:
        ours = tuple(self._ours)
        return [path for path in found if not path.startswith(ours)]

    def _untried(self, found: list[str]) -> list[str]:
        untried = [path for path in found if path not in self._tried]
        self._tried.update(untried)
        return untried
