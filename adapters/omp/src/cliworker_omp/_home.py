"""OMP's agent folder: its logins and its sessions."""

from collections.abc import Mapping
from contextlib import closing
from pathlib import Path

from cliworker.adapter.pirpc import OMP_FILES, PI_FILES, AgentFolder

_LOGINS = """
    SELECT provider, identity_key FROM auth_credentials
    WHERE credential_type = 'oauth' AND disabled_cause IS NULL ORDER BY id DESC
"""


class Home(AgentFolder):
    def __init__(self, environment: Mapping[str, str]) -> None:
        default = f"{environment.get('PI_CONFIG_DIR') or '.omp'}/agent"
        super().__init__(environment, default, ours=OMP_FILES, theirs=PI_FILES)

    def logins(self) -> dict[str, str | None]:
        import sqlite3

        address = f"{(self.path / 'agent.db').absolute().as_uri()}?mode=ro"
        try:
            with closing(sqlite3.connect(address, uri=True, timeout=1)) as database:
                return dict(database.execute(_LOGINS))
        except sqlite3.Error:
            return {}

    def session_files(self, directory: Path, pattern: str) -> list[Path]:
        if chosen := self.environment.get("PI_CODING_AGENT_SESSION_DIR"):
            return list(self.expand(chosen).glob(pattern))
        return list(self.path.glob(f"sessions/*/{pattern}"))
