"""Pi's agent folder: its logins and its sessions."""

import re
from collections.abc import Mapping
from pathlib import Path

from cliworker.adapter import files
from cliworker.adapter.pirpc import OMP_FILES, PI_FILES, AgentFolder


class Home(AgentFolder):
    def __init__(self, environment: Mapping[str, str]) -> None:
        super().__init__(environment, ".pi/agent", ours=PI_FILES, theirs=OMP_FILES)

    def logins(self) -> dict[str, str | None]:
        stored = files.peek(self.path / "auth.json").items()
        logins = {name: it for name, it in stored if it.get("type") == "oauth"}
        return {name: it.get("email") or it.get("accountId") for name, it in logins.items()}

    def session_folder(self, directory: Path) -> Path:
        """As Pi chooses it, less the project's setting, which it obeys even without trust."""
        variable = self.environment.get("PI_CODING_AGENT_SESSION_DIR")
        if chosen := variable or files.peek(self.path / "settings.json").get("sessionDir"):
            return directory / self.expand(chosen)
        name = re.sub(r"[/\\:]", "-", re.sub(r"^[/\\]", "", str(directory.resolve())))
        return self.path / "sessions" / f"--{name}--"

    def session_files(self, directory: Path, pattern: str) -> list[Path]:
        return list(self.session_folder(directory).glob(pattern))
