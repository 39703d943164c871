"""What undo, redo and apply have in common: they write to a project, under its lock."""

from pathlib import Path

from cliworker.host import Host
from cliworker.model.base import Data
from cliworker.model.caller import Caller
from cliworker.model.change import Change
from cliworker.model.errors import Busy, Refused


class Written(Data):
    worker: str
    subject: str
    """What was written or taken back, such as "run 2"."""
    changes: list[Change]


def check_may_write(host: Host, caller: Caller, directory: Path, *, wait: bool) -> None:
    if caller.read_only:
        raise Refused("This harness is in plan or read-only mode, so no file can be changed.")
    if not wait and (writer := host.parts.scheduler.writer_in(directory)):
        raise Busy(f"{writer} is writing in {directory}. Try again when it has ended.")
