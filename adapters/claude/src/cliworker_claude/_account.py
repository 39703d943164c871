"""Who Claude Code runs as, and how much of their plan is left."""

import json
import sys
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from urllib.parse import urlsplit

from cliworker.adapter import Account, Message, Quota, Window
from cliworker.model.run import Auth

_KEYS = ("ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_API_KEY")
_CLOUDS = ("CLAUDE_CODE_USE_BEDROCK", "CLAUDE_CODE_USE_VERTEX", "CLAUDE_CODE_USE_FOUNDRY")
_TAKE_A_LOGIN = (None, "api.anthropic.com", "localhost", "127.0.0.1", "::1")
_WINDOWS = {"five_hour": "5h", "seven_day": "7d"}


class Home:
    """Claude Code's own folder, read for what must be known without starting it."""

    def __init__(self, environment: Mapping[str, str]) -> None:
        user = Path(environment.get("HOME") or environment.get("USERPROFILE") or Path.home())
        moved = environment.get("CLAUDE_CONFIG_DIR")
        self.folder = Path(moved) if moved else user / ".claude"
        self._state = Path(moved or user, ".claude.json")
        self._environment = environment

    def preferring_login(self) -> dict[str, str]:
        """The environment, less any key that Claude Code would bill in place of the login."""
        dropped = _KEYS if self.auth() == "login" else ()
        return {name: value for name, value in self._environment.items() if name not in dropped}

    def auth(self) -> Auth | None:
        if any(self._environment.get(name, "0") not in ("", "0") for name in _CLOUDS):
            return None
        if self._has_login() and not self._key_is_a_gateways():
            return "login"
        return "api-key" if self._key else None

    def identity(self) -> str | None:
        if self.auth() != "login":
            return self._key
        if self._environment.get("CLAUDE_CODE_OAUTH_TOKEN") or not self._profile:
            return None  # A token does not say whose it is.
        return f"{self._profile.get('accountUuid')}:{self._profile.get('organizationUuid')}"

    @property
    def _key(self) -> str | None:
        return next(filter(None, map(self._environment.get, _KEYS)), None)

    @cached_property
    def _profile(self) -> Message:
        return _read(self._state).get("oauthAccount") or {}

    def _has_login(self) -> bool:
        return bool(
            self._environment.get("CLAUDE_CODE_OAUTH_TOKEN")
            or _read(self.folder / ".credentials.json").get("claudeAiOauth")
            or (sys.platform == "darwin" and self._profile)  # The tokens are in the keychain.
        )

    def _key_is_a_gateways(self) -> bool:
        """Without its key, another company's endpoint would be sent the login."""
        url = self._environment.get("ANTHROPIC_BASE_URL")
        if not (url and self._key):
            return False
        return _KEYS[0] in self._environment or urlsplit(url).hostname not in _TAKE_A_LOGIN


def account_of(status: Message, auth: Auth | None) -> Account:
    """`claude auth status` calls a gateway's key an OAuth token, so `auth` goes first."""
    if not status.get("loggedIn"):
        return Account(logged_in=status.get("loggedIn"))
    label = ", ".join(filter(None, (status.get("email"), status.get("subscriptionType"))))
    method = "api-key" if status.get("apiKeySource") else auth
    return Account(logged_in=True, method=method, label=label or None)


def quota_of(info: Message) -> Quota:
    windows = [
        Window(
            name=_WINDOWS.get(name, name),
            used_percent=round(window["utilization"] * 100, 2),
            resets_at=window.get("resetsAt"),
        )
        for name, window in (info.get("unifiedWindows") or {}).items()
        if window and window.get("utilization") is not None
    ]
    return Quota(windows=windows, on_credits=bool(info.get("isUsingOverage")))


def _read(file: Path) -> Message:
    try:
        return dict(json.loads(file.read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}
