"""Taking a snapshot, or saying why none can be taken."""

import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from cliworker.model.errors import Refused
from cliworker.workspace import paths
from cliworker.workspace.git import GitFailed
from cliworker.workspace.intake import TooLarge
from cliworker.workspace.layout import Layout
from cliworker.workspace.store import Gaps
from cliworker.workspace.survey import Survey

# A folder that took over a second to give up on is left alone for this many times as long.
_REST = 60


@dataclass(frozen=True)
class Snapshot:
    """`tree` is an opaque id, or None when nothing could be measured. `unmeasured` says why."""

    tree: str | None
    unmeasured: tuple[str, ...] = ()


def describe(layout: Layout, directory: Path, env: Mapping[str, str]) -> Snapshot:
    try:
        tree, gaps = take(layout, directory, env)
    except Refused as refusal:
        return Snapshot(None, (str(refusal),))
    notes = [f"{paths.shown(p)} was not measured: {why}." for p, why in gaps.unmeasured.items()]
    if len(notes) > paths.NAMED:
        notes[paths.NAMED :] = [f"{len(notes) - paths.NAMED} more were not measured."]
    return Snapshot(tree, tuple(notes))


def take(layout: Layout, directory: Path, env: Mapping[str, str]) -> tuple[str, Gaps]:
    """A snapshot's id and gaps, or `Refused`."""
    store = layout.store(directory)
    with store.lock:
        reason, until = store.given_up
        if (started := time.monotonic()) < until:
            raise Refused(reason)
        try:
            return _survey(layout, directory, env)
        except TooLarge as excess:
            if (spent := time.monotonic() - started) > 1:
                store.given_up = str(excess), time.monotonic() + spent * _REST
            raise
        except OSError as error:
            why = error.strerror or error
            raise Refused(f"{paths.shown(directory)} could not be measured: {why}.") from error


def _survey(layout: Layout, directory: Path, env: Mapping[str, str]) -> tuple[str, Gaps]:
    if not directory.is_dir():
        raise Refused(f"The folder {paths.shown(directory)} is gone.")
    # Git fails on a file that changes while it is read, and on an index that a crash damaged.
    with suppress(GitFailed):
        return _attempt(layout, directory, env)
    return _attempt(layout, directory, env)


def _attempt(layout: Layout, directory: Path, env: Mapping[str, str]) -> tuple[str, Gaps]:
    try:
        return Survey(layout, directory, env).take()
    except (GitFailed, TooLarge):
        layout.store(directory).start_afresh()
        raise
