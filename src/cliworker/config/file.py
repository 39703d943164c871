"""Reading config.toml as it changes, and editing it with its comments kept."""

import re
import tomllib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from cliworker.atomic import replace_file
from cliworker.config.schema import Config
from cliworker.model.errors import Refused
from cliworker.text import decode
from cliworker.validation import Invalid, validate


class ConfigFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._content: bytes | None = None
        self._config = Config()
        self._problem: str | None = None

    def current(self) -> Config:
        """For new work, which a broken file refuses: defaults might be looser than it meant."""
        if problem := self.problem():
            raise Refused(problem)
        return self._config

    def last_good(self) -> Config:
        """For work under way, which goes on whatever happens to the file."""
        self.problem()
        return self._config

    def problem(self) -> str | None:
        try:
            content = self._read()
        except OSError as error:
            return f"Cannot read {self.path}: {error.strerror}."
        if content != self._content:
            self._content = content
            try:
                self._config, self._problem = self._parse(decode(content, self.path)), None
            except Refused as error:
                self._problem = str(error)
        return self._problem

    def set(
        self, key: Sequence[str], value: Any, check: Callable[[Config], None] = lambda config: None
    ) -> None:
        """Write one key; None removes it. A result that would be invalid is refused."""
        import tomlkit

        text = decode(self._read(), self.path)
        try:
            document = tomlkit.parse(text)
        except tomlkit.exceptions.TOMLKitError as error:
            raise Refused(f"{self.path}: {error}. Mend the file by hand.") from None
        table: Any = document
        for depth, name in enumerate(key[:-1], 1):
            if name not in table:
                if value is None:
                    return
                inline = isinstance(table, tomlkit.items.InlineTable)
                is_leaf = depth == len(key) - 1
                table[name] = tomlkit.inline_table() if inline else tomlkit.table(not is_leaf)
            table = table[name]
            if not isinstance(table, dict):
                raise Refused(f"{'.'.join(key[:depth])} is a value, not a table.")
        if value is None:
            table.pop(key[-1], None)
        else:
            table[key[-1]] = value
        text = tomlkit.dumps(document)
        check(validate(Config, tomllib.loads(text)))
        self._write(text)

    def set_for_project(self, project: Path, name: str, value: Any) -> None:
        self.set(["project", self.current().project_key(project), name], value)

    def locate(self, error: Invalid) -> str:
        """The error, led by the file and the line of its first key."""
        lines = (self._content or b"").decode(errors="replace").splitlines()
        number = 0
        for name in error.problems[0][0]:
            pattern = re.compile(rf"^[^#]*(?<![\w-]){re.escape(name)}(?![\w-])")
            later = (n for n in range(number, len(lines)) if pattern.search(lines[n]))
            number = next(later, number)
        return f"{self.path}, line {number + 1}: {error}"

    def _read(self) -> bytes:
        try:
            return self.path.read_bytes()
        except FileNotFoundError:
            if self.path.is_symlink():  # Its folder of dotfiles may not be mounted yet.
                raise
            return b""

    def _parse(self, text: str) -> Config:
        try:
            return validate(Config, tomllib.loads(text))
        except (ValueError, RecursionError) as error:
            hint = " Put a Windows path in 'single quotes'." if ":\\" in text else ""
            raise Refused(f"{self.path} is not valid TOML: {error}.{hint}") from None
        except Invalid as error:
            raise Refused(self.locate(error)) from None

    def _write(self, text: str) -> None:
        try:
            replace_file(self.path, text.encode())
        except OSError as error:
            raise Refused(f"Cannot write {self.path}: {error.strerror}.") from None
