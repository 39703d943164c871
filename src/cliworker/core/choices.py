"""What the person has chosen for a CLI in a project."""

from pathlib import Path

from cliworker.model.base import Data
from cliworker.model.caller import Caller
from cliworker.model.selection import Access, Role
from cliworker.store.api import Store


class Choice(Data):
    """Null stands for the default."""

    model: str | None = None
    effort: str | None = None
    role: Role | None = None
    access: Access | None = None

    def describe(self) -> str:
        role = f"role {self.role.name or 'as typed'}" if self.role else None
        effort = self.effort and f"{self.effort} effort"
        access = self.access and f"{self.access} access"
        return ", ".join(filter(None, [self.model or "its default model", effort, role, access]))


class Choices:
    def __init__(self, store: Store) -> None:
        self._saved = store.records("choice", Choice)
        self._confirmed = store.records("confirmed-choice", Data)

    def get(self, project: Path, cli: str) -> Choice | None:
        return self._saved.get(f"{project}\n{cli}")

    def put(self, project: Path, cli: str, choice: Choice) -> None:
        self._saved.put(f"{project}\n{cli}", choice)

    def is_confirmed(self, caller: Caller, cli: str) -> bool:
        return self._confirmed.get(f"{caller.conversation}\n{caller.project}\n{cli}") is not None

    def confirm(self, caller: Caller, cli: str) -> None:
        self._confirmed.put(f"{caller.conversation}\n{caller.project}\n{cli}", Data())
