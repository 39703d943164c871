"""Hermes's database of sessions, which alone shows how a reply ended."""

import os
import sqlite3
from collections.abc import Mapping
from contextlib import closing, suppress

from cliworker.adapter import files

_HOME = "AppData/Local/hermes" if os.name == "nt" else ".hermes"
_LATEST = "SELECT finish_reason FROM messages WHERE session_id = ? ORDER BY id DESC LIMIT 1"


def finish_reason(environment: Mapping[str, str], session: str) -> str | None:
    """Each profile has a database. The format is Hermes's own, so nothing here may fail."""
    home = files.folder(environment, "HERMES_HOME", _HOME).absolute()
    for file in (home / "state.db", *home.glob("profiles/*/state.db")):
        address = f"{file.as_uri()}?mode=ro"
        with suppress(sqlite3.Error), closing(sqlite3.connect(address, uri=True)) as database:
            if row := database.execute(_LATEST, [session]).fetchone():
                return str(row[0]) if row[0] else None
    return None
