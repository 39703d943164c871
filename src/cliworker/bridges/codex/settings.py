"""Our entries in Codex's config.toml."""

from typing import Any

import tomlkit

from cliworker.atomic import replace_file
from cliworker.bridges.codex.program import codex_home
from cliworker.model.errors import Refused
from cliworker.text import decode

MARKETPLACE = "cliworker"
PLUGIN = f"cliworker@{MARKETPLACE}"

_GRACE, _GRACE_MS = "mcp_optional_startup_grace_ms", 10_000
_OURS = "for cliworker, whose tools would miss the first request"


class Settings:
    def __init__(self) -> None:
        self._path = codex_home() / "config.toml"
        content = self._path.read_bytes() if self._path.exists() else b""
        self._line_end = "\r\n" if b"\r\n" in content else "\n"
        try:
            self._document: Any = tomlkit.parse(decode(content, self._path))
        except tomlkit.exceptions.TOMLKitError as error:
            raise Refused(f"{self._path} is not valid TOML: {error}. Mend it first.") from None

    def is_enabled(self) -> bool:
        return bool(self._table("plugins", PLUGIN).get("enabled"))

    def switched_off(self) -> list[str]:
        """The features that the plugin needs, and that the person has turned off."""
        return [
            name for name in ("plugins", "hooks") if not self._table("features").get(name, True)
        ]

    def trusts_hook(self) -> bool:
        ours = (self._table("hooks", "state", key) for key in self._hook_keys())
        return any("trusted_hash" in hook and hook.get("enabled", True) for hook in ours)

    def provider_variables(self) -> list[str]:
        """Where Codex finds the keys of the person's own model providers."""
        names: list[str] = []
        for provider in self._table("model_providers"):
            names += self._table("model_providers", provider, "env_http_headers").values()
            names.append(self._table("model_providers", provider).get("env_key"))
        return [str(name) for name in names if name]

    def extend_grace(self) -> str | None:
        """Says what it set, unless the person has a value of their own.

        Codex waits one second for a server, then sends its first request without those tools. It
        would wait for a `required` one, but would no longer start once our interpreter was gone.
        """
        if _GRACE in self._document:
            return None
        self._document[_GRACE] = tomlkit.item(_GRACE_MS).comment(_OURS)
        self._save()
        return f"{_GRACE} = {_GRACE_MS}"

    def remove_ours(self) -> bool:
        """By hand, so that it works once Codex itself is gone. Codex would leave the rest."""
        entries = [("marketplaces", MARKETPLACE), ("plugins", PLUGIN)]
        grace = self._document.item(_GRACE).trivia.comment if _GRACE in self._document else ""
        hooks = [("hooks", "state", key) for key in self._hook_keys()]
        found = [path for path in (*entries, *hooks) if path[-1] in self._table(*path[:-1])]
        if _OURS in grace:
            found.append((_GRACE,))
        for path in found:
            self._remove(path)
        if found:
            self._save()
        return bool(found)

    def _hook_keys(self) -> list[str]:
        return [key for key in self._table("hooks", "state") if key.startswith(f"{PLUGIN}:")]

    def _table(self, *path: str) -> Any:
        table = self._document
        for name in path:
            table = table.get(name, {})
            if not isinstance(table, dict):
                raise Refused(f"In {self._path}, {name} is not a table. Mend it first.")
        return table

    def _remove(self, path: tuple[str, ...]) -> None:
        """With each table that this leaves empty."""
        table = self._table(*path[:-1])
        table.pop(path[-1], None)
        if len(path) > 1 and not self._table(*path[:-1]):
            self._remove(path[:-1])

    def _save(self) -> None:
        text = tomlkit.dumps(self._document).replace("\n", self._line_end)
        replace_file(self._path, text.encode(), keep_mode=True)
