"""The keys of config.toml."""

from functools import cached_property
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, Field, PositiveFloat, PositiveInt, field_validator

from cliworker.model.base import Data
from cliworker.model.selection import Access


def _check_folder(folder: str) -> str:
    try:
        Path(folder).expanduser().resolve()
    except (OSError, RuntimeError, ValueError) as error:
        raise ValueError(f"{folder!r} cannot name a folder: {error}") from None
    return folder


Command = Annotated[list[str], Field(min_length=1)]
Folder = Annotated[str, AfterValidator(_check_folder)]


class CliConfig(Data):
    """The keys that every `[cli.NAME]` table takes. An adapter or a recipe may add more."""

    enabled: bool = True
    adapter: str | None = None
    protocol: str | None = None
    command: Command | None = None
    env: dict[str, str] = {}
    drop_env: list[str] = []
    aliases: list[str] = []
    model: str | None = None
    effort: str | None = None
    default_access: Access | None = None


class ProjectConfig(Data):
    trusted: bool | None = None
    """Unset until the person has been asked."""
    allow: list[str] = []
    network: bool = False
    writable: list[Folder] = []
    checks: dict[str, str] = {}
    setup: str | None = None
    default_access: Access | None = None


class HostConfig(Data):
    """Another machine, for `--host` and for lanes."""

    directory: str | None = None
    address: str | None = None
    """What ssh is given. By default, the table's name."""
    ssh: Command = ["ssh"]
    command: str = "cliworker"
    """How the shell there starts cliworker."""


class Config(Data):
    """Times are in seconds."""

    ask: bool = True
    max_running: PositiveInt = 4
    run_timeout: PositiveFloat = 2 * 60 * 60
    stall_timeout: PositiveFloat = 10 * 60
    approval_timeout: PositiveFloat = 30 * 60
    check_timeout: PositiveFloat = 15 * 60
    warm_timeout: float = Field(default=5 * 60, ge=0)
    max_warm: int = Field(default=8, ge=0)
    idle_timeout: float = Field(default=10, ge=0)
    quota_threshold: float = Field(default=90, gt=0, le=100)
    notice_command: Command | None = None
    snapshot_days: PositiveFloat = 30
    trash_days: PositiveFloat = 30
    cli: dict[str, dict[str, Any]] = {}
    """Checked one by one, so that a wrong table harms no other."""
    project: dict[Folder, ProjectConfig] = {}
    host: dict[str, HostConfig] = {}

    @field_validator("project")
    @classmethod
    def _name_projects_in_full(cls, tables: dict[str, ProjectConfig]) -> dict[str, ProjectConfig]:
        for folder in tables:
            if not Path(folder).expanduser().is_absolute():
                raise ValueError(f"name the project {folder!r} by its full path")
        return tables

    def project_key(self, project: Path) -> str:
        """The key of the project's table, however the person spelled its path."""
        return self._project_keys.get(project, str(project))

    def for_project(self, project: Path) -> ProjectConfig:
        return self.project.get(self.project_key(project)) or ProjectConfig()

    @cached_property
    def _project_keys(self) -> dict[Path, str]:
        return {Path(folder).expanduser().resolve(): folder for folder in self.project}
