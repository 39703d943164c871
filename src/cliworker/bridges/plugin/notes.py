"""Small files by which short-lived hooks and long-lived processes tell each other things.

Every hook imports this, so it avoids even pathlib.
"""

from __future__ import annotations

import json
import os
import time

from cliworker.atomic import replace_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from cliworker.home import Home

_KEEP_SECONDS = 7 * 24 * 60 * 60


class Notes:
    def __init__(self, home: Home, kind: str) -> None:
        self._state = home.state
        self._folder = os.path.join(home.state, f"bridge-{kind}")

    def put(self, key: str, value: object) -> None:
        os.makedirs(self._state, mode=0o700, exist_ok=True)
        replace_file(self._path(key), json.dumps(value).encode())

    def get(self, key: str) -> Any:
        try:
            with open(self._path(key), "rb") as file:
                return json.load(file)
        except (OSError, ValueError):
            return None

    def pop(self, key: str) -> Any:
        value = self.get(key)
        try:
            os.unlink(self._path(key))
        except OSError:
            return None
        return value

    def recent(self) -> list[str]:
        """The keys, newest first. Notes that nobody has claimed for a week are dropped."""
        ages = {}
        for key in os.listdir(self._folder) if os.path.isdir(self._folder) else ():
            try:
                ages[key] = time.time() - os.path.getmtime(self._path(key))
            except OSError:
                continue
            if ages[key] > _KEEP_SECONDS:
                self.pop(key)
        kept = (key for key, age in ages.items() if age <= _KEEP_SECONDS and key[0] != ".")
        return sorted(kept, key=ages.__getitem__)

    def _path(self, key: str) -> str:
        name = "".join(letter if letter.isalnum() or letter in "-." else "_" for letter in key)
        return os.path.join(self._folder, name[:200])
