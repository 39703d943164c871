"""Where config and state live. Every command imports this, so it avoids even pathlib."""

import os
import sys

from cliworker import __version__
from cliworker.service.client import Client


class Home:
    def __init__(self, config: str, state: str) -> None:
        self.config = config
        """The path of config.toml."""
        self.state = state

    @classmethod
    def at(cls, folder: str) -> "Home":
        folder = os.path.abspath(os.path.expanduser(folder))
        return cls(os.path.join(folder, "config.toml"), os.path.join(folder, "state"))

    @classmethod
    def find(cls) -> "Home":
        if folder := os.environ.get("CLIWORKER_HOME"):
            return cls.at(folder)
        from platformdirs import PlatformDirs

        folders = PlatformDirs("cliworker", appauthor=False)
        return cls(os.path.join(folders.user_config_dir, "config.toml"), folders.user_state_dir)

    def client(self) -> Client:
        # -P: a project that has a folder named like one of our imports must not supply it.
        start = [sys.executable, "-P", "-m", "cliworker.service", self.config, self.state]
        return Client(self.state, start, __version__)
