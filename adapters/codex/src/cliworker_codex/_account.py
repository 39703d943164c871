"""Who Codex runs as, and how much of their plan is left."""

import base64
import json
import tomllib
from collections.abc import Mapping
from functools import cached_property

from cliworker.adapter import Account, Message, Quota, Window, files
from cliworker.model.run import Auth


class Home:
    """Codex's own folder, read for what must be known without starting it."""

    def __init__(self, environment: Mapping[str, str]) -> None:
        self.folder = files.folder(environment, "CODEX_HOME", ".codex")

    @cached_property
    def config(self) -> Message:
        try:
            return tomllib.loads((self.folder / "config.toml").read_text("utf-8-sig"))
        except (OSError, ValueError):
            return {}  # Codex itself reports a file that it cannot use.

    @cached_property
    def credentials(self) -> Message:
        """With another store, Codex ignores a file that an earlier login left."""
        in_file = self.config.get("cli_auth_credentials_store") not in ("keyring", "ephemeral")
        return files.peek(self.folder / "auth.json") if in_file else {}

    def has_login(self) -> bool:
        return (
            bool(self.credentials.get("tokens")) and self.credentials.get("auth_mode") != "apikey"
        )

    def login(self) -> Account | None:
        if not (uses_account(self.config) and self.has_login()):
            return None
        plan = self._claims.get("https://api.openai.com/auth", {}).get("chatgpt_plan_type")
        return _logged_in(self._claims.get("email"), plan)

    def may_have_a_plan(self) -> bool:
        """A login in the system's keyring cannot be seen from here."""
        in_keyring = self.config.get("cli_auth_credentials_store") in ("keyring", "auto")
        return uses_account(self.config) and (self.has_login() or in_keyring)

    def identity(self) -> str | None:
        if not uses_account(self.config):
            return None
        if not self.has_login():
            return self.credentials.get("OPENAI_API_KEY")
        # Members of a workspace share its account id.
        return f"{self.credentials['tokens'].get('account_id')}:{self._claims.get('sub')}"

    @cached_property
    def _claims(self) -> Message:
        try:
            payload = self.credentials["tokens"]["id_token"].split(".")[1]
            return dict(json.loads(base64.urlsafe_b64decode(payload + "==")))
        except (LookupError, ValueError, TypeError):
            return {}


def uses_account(config: Message) -> bool:
    """Whether requests carry Codex's own credentials, rather than another provider's."""
    provider = _provider(config)
    built_in = config.get("model_provider") in (None, "openai")
    return (built_in or bool(provider.get("requires_openai_auth"))) and not provider_auth(config)


def provider_auth(config: Message) -> Auth | None:
    provider = _provider(config)
    keyed = provider.get("env_key") or provider.get("experimental_bearer_token")
    return "api-key" if keyed else None


def account_of(reply: Message) -> Account:
    if not reply.get("requiresOpenaiAuth"):
        return Account(label="its own model provider")
    match reply.get("account"):
        case None:
            return Account(logged_in=False)
        case {"type": "chatgpt"} as account:
            return _logged_in(account.get("email"), account.get("planType"))
        case account:
            return Account(
                logged_in=True, method="api-key" if account["type"] == "apiKey" else None
            )


def quota_of(limits: Message) -> Quota | None:
    windows = [_window(key, limits[key]) for key in ("primary", "secondary") if limits.get(key)]
    credits = limits.get("credits") or {}
    if not (windows or credits):
        return None
    spent = any(window.used_percent >= 100 for window in windows)
    return Quota(
        windows=windows,
        credits=float(credits["balance"]) if credits.get("balance") else None,
        on_credits=spent and bool(credits.get("hasCredits") or credits.get("unlimited")),
    )


def _window(key: str, window: Message) -> Window:
    minutes = window.get("windowDurationMins")
    return Window(
        name=_span(minutes) if minutes else key,
        used_percent=window["usedPercent"],
        resets_at=window.get("resetsAt"),
    )


def _span(minutes: int) -> str:
    size, unit = next(it for it in ((1440, "d"), (60, "h"), (1, "m")) if minutes % it[0] == 0)
    return f"{minutes // size}{unit}"


def _provider(config: Message) -> Message:
    return (config.get("model_providers") or {}).get(config.get("model_provider")) or {}


def _logged_in(email: str | None, plan: str | None) -> Account:
    label = ", ".join(filter(None, (email, plan)))
    return Account(logged_in=True, method="login", label=label or None)
