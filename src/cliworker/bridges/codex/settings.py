"""Our entries in Codex's config.toml."""

import shutil
import tempfile
from pathlib import Path
from typing import Any

import tomlkit

from cliworker.bridges.codex.program import codex_home
from cliworker.model.errors import Refused
from cliworker.text import decode

MARKETPLACE = "cliworker"
PLUGIN = f"cliworker@{MARKETPLACE}"


class Settings:
    def __init__(self) -> None:
        self._path = (codex_home() / "config.toml").resolve()  # A symlink stays a symlink.
        content = self._path.read_bytes() if self._path.exists() else b""
        self._line_end = "\r\n" if b"\r\n" in content else "\n"
        try:
            self.document: Any = tomlkit.parse(decode(content, self._path))
        except tomlkit.exceptions.TOMLKitError as error:
            raise Refused(f"{self._path} is not valid TOML: {error}. Mend it first.") from None

    def is_enabled(self) -> bool:
        return bool(self._table("plugins", PLUGIN).get("enabled"))

    def switched_off(self) -> list[str]:
        """The features that the plugin needs, and that the person has turned off."""
        return [
            name for name in ("plugins", "hooks") if not self._table("features").get(name, True)
        ]

    def trusted_hooks(self) -> int:
        state = self._table("hooks", "state")
        ours = (state[key] for key in self._hook_keys())
        return sum("trusted_hash" in hook and hook.get("enabled", True) for hook in ours)

    def remove_ours(self) -> bool:
        """By hand, so that it works once Codex itself is gone. Codex would leave the hooks."""
        entries = [("marketplaces", MARKETPLACE), ("plugins", PLUGIN)]
        hooks = [("hooks", "state", key) for key in self._hook_keys()]
        found = [path for path in (*entries, *hooks) if path[-1] in self._table(*path[:-1])]
        for path in found:
            self._remove(path)
        if found:
            self._save()
        return bool(found)

    def _hook_keys(self) -> list[str]:
        return [key for key in self._table("hooks", "state") if key.startswith(f"{PLUGIN}:")]

    def _table(self, *path: str) -> Any:
        table = self.document
        for name in path:
            table = table.get(name, {})
        return table

    def _remove(self, path: tuple[str, ...]) -> None:
        """With each table that this leaves empty."""
        table = self._table(*path[:-1])
        table.pop(path[-1], None)
        if len(path) > 1 and not self._table(*path[:-1]):
            self._remove(path[:-1])

    def _save(self) -> None:
        with tempfile.NamedTemporaryFile(
            "w", encoding="utf-8", newline=self._line_end, dir=self._path.parent, delete=False
        ) as draft:
            draft.write(tomlkit.dumps(self.document))
        shutil.copymode(self._path, draft.name)
        Path(draft.name).replace(self._path)
