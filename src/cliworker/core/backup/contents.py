"""What a backup is: a zip file with a manifest, a database, a config and some folders."""

from pathlib import Path

from cliworker.model.base import Data

FORMAT = 1
MANIFEST = "cliworker-backup.json"
DATABASE = "cliworker.db"
CONFIG = "config.toml"
FOLDERS = ("lanes", "workers", "workspaces")


class Manifest(Data):
    format: int = FORMAT
    made_at: float
    state: Path
    """Where the state was, so that paths into it can follow it to another place."""
    workers: int
    lanes: list[str]
    """Those whose own folder it holds."""
    copies: list[str]
    """The workers whose private copy it holds."""
    left_out: list[str]
    """Config keys that may hold a secret."""
