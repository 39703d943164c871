"""The role library."""

import tomllib
from functools import cache
from pathlib import Path

from cliworker.core.names import check_spelling
from cliworker.model.base import Data
from cliworker.model.errors import Refused
from cliworker.model.selection import Role
from cliworker.store.api import Store
from cliworker.text import suggestion
from cliworker.validation import validate

NO_ROLE = "none"


class _Entry(Data):
    role: Role | None
    """None marks a preset that was deleted, so that it stays deleted."""


class Roles:
    def __init__(self, store: Store) -> None:
        self._entries = store.records("role", _Entry)

    def all(self) -> dict[str, Role]:
        roles = _presets() | {name: entry.role for name, entry in self._entries.all().items()}
        return {name: role for name, role in sorted(roles.items()) if role is not None}

    def get(self, name: str) -> Role:
        roles = self.all()
        if name not in roles:
            known = f" Roles: {', '.join(roles)}." if roles else ""
            raise Refused(f"There is no role named {name!r}.{suggestion(name, list(roles))}{known}")
        return roles[name]

    def named_or_typed(self, given: str) -> Role | None:
        """One plain word can only be a name, so a slip in it is never taken for a role's text."""
        if given == NO_ROLE:
            return None
        if given in self.all() or (given.isascii() and len(given.split()) == 1):
            return self.get(given)
        return validate(Role, {"prompt": given}, ("role",))

    def put(self, name: str, role: Role) -> None:
        check_spelling(name)
        if name == NO_ROLE:
            raise Refused(f"{NO_ROLE} stands for no role. Choose another name.")
        self._entries.put(name, _Entry(role=role.model_copy(update={"name": name})))

    def remove(self, name: str) -> None:
        self.get(name)
        self._entries.put(name, _Entry(role=None))


@cache
def _presets() -> dict[str, Role]:
    tables = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    return {name: Role(name=name, **table) for name, table in tables.items()}
