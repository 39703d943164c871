"""The agent folder, which holds a CLI's settings, logins and sessions."""

import glob
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from pathlib import Path

from cliworker.adapter import files
from cliworker.adapter.failure import CliFailure
from cliworker.adapter.pirpc._files import session_id, summary
from cliworker.model.account import NativeSession

PI_FILES = ("auth.json", "models.json", "settings.json")
OMP_FILES = ("agent.db", "config.yml", "models.yml")
_FOLDER = "PI_CODING_AGENT_DIR"


class AgentFolder(ABC):
    """Pi and OMP read the same variables, so these are dropped if the folder is the other's."""

    def __init__(
        self,
        environment: Mapping[str, str],
        default: str,
        ours: Iterable[str],
        theirs: Iterable[str],
    ) -> None:
        self.environment = dict(environment)
        self.path = self.expand(environment.get(_FOLDER) or f"~/{default}")
        if _FOLDER in environment and self._holds(theirs) and not self._holds(ours):
            del self.environment[_FOLDER]
            self.environment.pop("PI_CODING_AGENT_SESSION_DIR", None)
            self.path = self.expand(f"~/{default}")

    @abstractmethod
    def logins(self) -> dict[str, str | None]:
        """The providers with a stored login, each with its account's name if that is known."""

    @abstractmethod
    def session_files(self, directory: Path, pattern: str) -> list[Path]:
        """The files, by a pattern for their names, among which the directory's sessions are."""

    def sessions(self, directory: Path) -> list[NativeSession]:
        files = self.session_files(directory, "*.jsonl")
        found = [summary(id, file) for file in files if (id := session_id(file, directory))]
        return sorted(found, key=lambda session: -(session.updated_at or 0))

    def session_file(self, directory: Path, id: str) -> Path:
        for file in self.session_files(directory, f"*_{glob.escape(id)}.jsonl"):
            if session_id(file, directory) == id:
                return file
        raise CliFailure("session-lost", f"The CLI has no session {id} for {directory}.")

    def expand(self, path: str) -> Path:
        """`~` is the worker's home, which need not be ours."""
        home = files.home(self.environment)
        parts = Path(path).parts
        return Path(home, *parts[1:]) if parts[:1] == ("~",) else Path(path)

    def _holds(self, names: Iterable[str]) -> bool:
        return any((self.path / name).exists() for name in names)
