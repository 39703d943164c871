"""A named worker and its native session."""

from pathlib import Path

from pydantic import Field

from cliworker.model.base import Data
from cliworker.model.selection import Role, Selection


class Lane(Data):
    """What makes a worker a standing one."""

    duty: str = ""
    own_folder: bool = True
    host: str | None = None
    name_there: str | None = None
    """Its name on that host, which a rename here leaves as it is."""


class Copy(Data):
    """The private copy that an isolated worker works in."""

    name: str
    original: Path
    prepared: bool = False
    discarded: bool = False


class Session(Data):
    """The CLI's own conversation."""

    id: str | None = None
    branch_from: str | None = None
    """The session to fork when this one is first opened."""
    prompted: bool = False
    """Until a prompt was sent there is nothing to resume, and nothing to lose."""
    briefed: bool = False
    """The role and duty have arrived."""
    account: str | None = None
    """A one-way digest of each account that it began on."""

    def has_left(self, account: str | None) -> bool:
        """One of its accounts is known to be no longer in use."""
        return bool(account and set((self.account or "").split()) - set(account.split()))


class Worker(Data):
    id: int = 0
    name: str
    title: str = ""
    cli: str
    project: Path
    directory: Path
    conversation: str | None
    """Null for a lane."""
    selection: Selection
    role: Role | None = None
    session: Session = Field(default_factory=Session)
    lane: Lane | None = None
    isolated: Copy | None = None
    comparison: str | None = None
    allow: list[str] = []
    """Allow rules that the person gave this worker alone."""
    removed: bool = False
    created: float
