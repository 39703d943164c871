"""The account, as Gemini CLI's own files give it."""

from collections.abc import Mapping
from pathlib import Path

from cliworker.adapter import files
from cliworker.model.run import Auth

_METHODS: dict[str, Auth] = {"oauth-personal": "login", "gemini-api-key": "api-key"}


def auth(environment: Mapping[str, str]) -> Auth | None:
    """A login is recorded in the settings, and then wins over any key."""
    chosen = files.peek(_home(environment) / "settings.json", "security", "auth")
    return _METHODS.get(chosen.get("selectedType") or "gemini-api-key")


def address(environment: Mapping[str, str]) -> str | None:
    if auth(environment) != "login":
        return None
    return files.peek(_home(environment) / "google_accounts.json").get("active")


def _home(environment: Mapping[str, str]) -> Path:
    return files.folder(environment, "GEMINI_CLI_HOME") / ".gemini"
