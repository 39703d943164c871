"""Whose account Copilot runs on."""

from collections.abc import Mapping

from cliworker.adapter import files
from cliworker.model.run import Auth

TOKENS = ("COPILOT_GITHUB_TOKEN", "GH_TOKEN", "GITHUB_TOKEN")
_PROVIDER = "COPILOT_PROVIDER_BASE_URL"


def user(environment: Mapping[str, str]) -> str | None:
    """Who ran `copilot login`, unless a provider of the person's own is in use."""
    config = files.folder(environment, "COPILOT_HOME", ".copilot") / "config.json"
    last = {} if environment.get(_PROVIDER) else files.peek(config, "lastLoggedInUser")
    return f"{last['login']} at {last.get('host')}" if last.get("login") else None


def auth(environment: Mapping[str, str]) -> Auth | None:
    if user(environment):
        return "login"
    return "api-key" if any(map(environment.get, (_PROVIDER, *TOKENS))) else None


def preferring_login(environment: Mapping[str, str]) -> dict[str, str]:
    """Left to itself, Copilot prefers any token that it inherits."""
    dropped = TOKENS if user(environment) else ()
    return {name: value for name, value in environment.items() if name not in dropped}
