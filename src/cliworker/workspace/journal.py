"""Changing several files, all or nothing, even if the process is killed halfway.

A journal holds every file's old and new bytes, so finishing it needs neither git nor a store.
The directory is untouched until `plan.json` exists, and settled once it is gone again.
"""

import json
import os
from dataclasses import asdict, dataclass, field
from pathlib import Path

from cliworker.model.errors import Conflict, Refused
from cliworker.workspace import content, disk, paths
from cliworker.workspace.content import Content


@dataclass(frozen=True)
class Step:
    """`modes` has the old and the new git mode, by side; a side with no file is left out."""

    number: int
    path: str
    modes: dict[str, int]
    permissions: int | None


@dataclass
class Journal:
    folder: Path
    directory: Path
    steps: list[Step] = field(default_factory=list)
    # Files of ours to write, by path, once every step is done.
    outcome: dict[str, str] = field(default_factory=dict)

    @classmethod
    def load(cls, folder: Path) -> "Journal | None":
        """None if it never got as far as a plan."""
        if not (record := disk.read(folder / "plan.json")):
            return None
        directory, steps, outcome = json.loads(record)
        return cls(folder, Path(directory), [Step(**step) for step in steps], outcome)

    def add(self, path: str, old: Content | None, new: Content | None) -> None:
        number, sides = len(self.steps), {"old": old, "new": new}
        for side, held in sides.items():
            disk.write(self.folder / side / str(number), held.data if held else b"")
        modes = {side: held.mode for side, held in sides.items() if held}
        self.steps.append(Step(number, path, modes, content.permissions(self.directory, path)))

    def commit(self) -> None:
        # Deletions go first: they make room where a file and a folder change places.
        self.steps.sort(key=lambda step: "new" in step.modes)
        plan = [str(self.directory), [asdict(step) for step in self.steps], self.outcome]
        disk.write(self.folder / "progress", b"")
        disk.write_json(self.folder / "plan.json", plan)
        self.finish()

    def finish(self) -> None:
        """Go on from wherever it stands to the end. Failing that, go back and raise `Refused`."""
        try:
            self._go_forward()
        except (Refused, OSError) as error:
            self._go_back()
            if isinstance(error, Refused):
                raise
            raise Refused(
                f"A file could not be written, so nothing was changed: {error}"
            ) from error

    def discard(self) -> None:
        """Remove it, unless a plan is still to be finished."""
        if not (self.folder / "plan.json").exists():
            disk.remove_tree(self.folder)

    def _go_forward(self) -> None:
        if not (self.folder / "progress").exists():
            raise Refused("The change was being taken back.")
        pending = self.steps[self._done() :]
        self._remove_drafts(pending[:1])
        with (self.folder / "progress").open("ab", buffering=0) as progress:
            for step in pending:
                if not self._turn(step, "old", "new"):
                    name = paths.shown(step.path)
                    raise Conflict(f"{name} was just edited, so nothing was changed.", [name])
                progress.write(b".")
        self._tidy(self.steps, "new")
        for file, text in self.outcome.items():
            disk.write(Path(file), text.encode())
        (self.folder / "plan.json").unlink()

    def _go_back(self) -> None:
        try:
            if (self.folder / "progress").exists():
                # A rename needs no room, and the disk may be full.
                os.replace(self.folder / "progress", self.folder / "retreat")
            begun = self.steps[: self._done("retreat") + 1]
            self._remove_drafts(begun)
            for step in reversed(begun):
                self._turn(step, "new", "old")
            self._tidy(begun, "old")
            (self.folder / "plan.json").unlink()
        except OSError as error:
            raise Refused(
                f"{paths.shown(self.directory)} is partly changed: {error}. "
                "Mend that and restart the service, which will put the files back."
            ) from error

    def _turn(self, step: Step, start: str, end: str) -> bool:
        """Take a file from one side to the other. False if it is neither: someone's own edit."""
        found, wanted = content.read(self.directory, step.path), self._side(step, end)
        if found == wanted:
            return True
        if found != self._side(step, start):
            return False
        if wanted is None:
            content.remove(self.directory, step.path)
        else:
            content.write(self.directory, step.path, wanted, step.permissions, self._draft)
        return True

    def _side(self, step: Step, side: str) -> Content | None:
        if side not in step.modes:
            return None
        return Content(step.modes[side], (self.folder / side / str(step.number)).read_bytes())

    def _done(self, record: str = "progress") -> int:
        return (self.folder / record).stat().st_size

    def _tidy(self, steps: list[Step], side: str) -> None:
        content.remove_empty_folders(self.directory, (s.path for s in steps if side not in s.modes))

    def _remove_drafts(self, steps: list[Step]) -> None:
        for step in steps:
            folder, slash, _ = step.path.rpartition("/")
            content.remove(self.directory, folder + slash + self._draft)

    @property
    def _draft(self) -> str:
        return f".cliworker-{self.folder.name}"
