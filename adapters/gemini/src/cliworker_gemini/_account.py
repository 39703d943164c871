"""The account, as Gemini CLI's own files give it."""

from collections.abc import Mapping
from pathlib import Path

from cliworker.adapter import files
from cliworker.model.run import Auth

_METHODS: dict[str, Auth] = {"oauth-personal": "login", "gemini-api-key": "api-key"}


def auth(environment: Mapping[str, str]) -> Auth | None:
    """A login is recorded in the settings, and then wins over any key."""
    chosen = files.peek(home(environment) / "settings.json", "security", "auth")
    return _METHODS.get(chosen.get("selectedType") or "gemini-api-key")


def address(environment: Mapping[str, str]) -> str | None:
    if auth(environment) != "login":
        return None
    return _signed_in(environment)


def has_only_a_key(environment: Mapping[str, str]) -> bool:
    """Settings that we do not read may choose a login, so there must be none to choose."""
    return auth(environment) == "api-key" and not _signed_in(environment)


def home(environment: Mapping[str, str]) -> Path:
    return files.folder(environment, "GEMINI_CLI_HOME") / ".gemini"


def _signed_in(environment: Mapping[str, str]) -> str | None:
    return files.peek(home(environment) / "google_accounts.json").get("active")
