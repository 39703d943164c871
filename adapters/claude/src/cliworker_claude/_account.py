"""Who Claude Code runs as, and how much of their plan is left."""

import sys
from collections.abc import Mapping
from functools import cached_property
from urllib.parse import urlsplit

from cliworker.adapter import Account, Message, Quota, Window, files
from cliworker.model.run import Auth

_KEYS = ("ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_API_KEY")
_CLOUDS = ("BEDROCK", "VERTEX", "FOUNDRY", "MANTLE", "ANTHROPIC_AWS", "ANTHROPIC_GOOGLE_CLOUD")
_ON = ("1", "true", "yes", "on")
_TAKE_A_LOGIN = (None, "api.anthropic.com", "localhost", "127.0.0.1", "::1")
_WINDOWS = {"five_hour": "5h", "seven_day": "7d"}


class Home:
    """Claude Code's own folder, read for what must be known without starting it."""

    def __init__(self, environment: Mapping[str, str]) -> None:
        self.folder = files.folder(environment, "CLAUDE_CONFIG_DIR", ".claude")
        self._state = files.folder(environment, "CLAUDE_CONFIG_DIR") / ".claude.json"
        self._inherited = environment

    def preferring_login(self) -> dict[str, str]:
        """The environment, less any key that Claude Code would bill in place of the login."""
        dropped = _KEYS if self.auth() == "login" else ()
        return {name: value for name, value in self._inherited.items() if name not in dropped}

    def auth(self) -> Auth | None:
        switches = (self._environment.get(f"CLAUDE_CODE_USE_{it}", "") for it in _CLOUDS)
        if any(it.strip().lower() in _ON for it in switches):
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

    @cached_property
    def _environment(self) -> dict[str, str]:
        """Claude Code lays the `env` of the user's settings over what it inherits."""
        own = files.peek(self.folder / "settings.json", "env")
        return {**self._inherited, **{name: str(value) for name, value in own.items()}}

    @property
    def _key(self) -> str | None:
        return next(filter(None, map(self._environment.get, _KEYS)), None)

    @cached_property
    def _profile(self) -> Message:
        return files.peek(self._state, "oauthAccount")

    def _has_login(self) -> bool:
        return bool(
            self._environment.get("CLAUDE_CODE_OAUTH_TOKEN")
            or files.peek(self.folder / ".credentials.json", "claudeAiOauth")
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
    """Without `unifiedWindows`, the event describes the one window that is nearest its limit."""
    known = info.get("unifiedWindows") or {info.get("rateLimitType") or "plan": info}
    windows = [
        Window(
            name=_WINDOWS.get(name, name),
            used_percent=round(window["utilization"] * 100, 2),
            resets_at=window.get("resetsAt"),
        )
        for name, window in known.items()
        if window and window.get("utilization") is not None
    ]
    return Quota(windows=windows, on_credits=bool(info.get("isUsingOverage")))
