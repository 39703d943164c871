"""The CLIs that can be run: adapters, as the config sets them up."""

import hashlib
import os
from collections.abc import Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from cliworker.adapter.api import Adapter
from cliworker.adapter.failure import CliFailure
from cliworker.config.file import ConfigFile
from cliworker.config.schema import CliConfig, Config
from cliworker.harnesses import HARNESSES
from cliworker.model.caller import Caller
from cliworker.model.errors import Refused
from cliworker.plugins import Plugins
from cliworker.process.find import ProgramMissing, find_program
from cliworker.text import suggestion
from cliworker.validation import Invalid, validate

# These describe the caller's shell, not the worker's. Left in, they would also make each call
# look like a new environment, which no warm process could serve.
_SHELL_STATE = ("_", "OLDPWD", "PWD", "SHLVL", "COLUMNS", "LINES")


@dataclass(frozen=True)
class Cli:
    name: str
    adapter: Adapter
    config: CliConfig

    @property
    def title(self) -> str:
        return self.adapter.title if self.name == self.adapter.name else self.name

    def environment(self, caller: Caller) -> dict[str, str]:
        environment = inherited_environment(caller, keep=self.adapter.variables)
        for pattern in self.config.drop_env:
            environment = {k: v for k, v in environment.items() if not fnmatchcase(k, pattern)}
        return environment | {k: os.path.expanduser(v) for k, v in self.config.env.items()}

    def command(self, environment: Mapping[str, str]) -> list[str]:
        """The one resolver: `doctor` and a start cannot disagree."""
        program = self.adapter.program
        if program is None and self.config.command is None:
            return []
        try:
            return find_program(
                configured=self.config.command,
                names=program.names if program else (),
                folders=program.folders if program else (),
                env=environment,
                accept=self.adapter.accepts,
            )
        except ProgramMissing as error:
            if self.config.command is None and program is not None:
                advice = f"Install it ({program.install}), or set cli.{self.name}.command."
            else:
                advice = f"Correct cli.{self.name}.command in the config."
            raise CliFailure("cli-missing", f"{error} {advice}") from None

    def account(self, environment: Mapping[str, str]) -> str | None:
        """A one-way digest of each account in use, if the adapter can tell."""
        identity = self.adapter.identity(environment)
        if identity is None:
            return None
        lines = (f"cliworker account {line}".encode() for line in identity.splitlines())
        return " ".join(sorted(hashlib.sha256(line).hexdigest()[:32] for line in lines))

    def project_files(self, project: Path, directory: Path) -> list[str]:
        """The project's own configuration of this CLI, from the directory up to the project."""
        root = project if directory.is_relative_to(project) else directory
        folders = [each for each in (directory, *directory.parents) if each.is_relative_to(root)]
        patterns = self.adapter.project_files
        found = {
            path for folder in folders for pattern in patterns for path in folder.glob(pattern)
        }
        return sorted(path.relative_to(root).as_posix() for path in found)


def inherited_environment(caller: Caller, keep: tuple[str, ...] = ()) -> dict[str, str]:
    """The caller's environment, less every harness's markers and its own harness's model key."""
    dropped = [*_SHELL_STATE, *(each for known in HARNESSES.values() for each in known.markers)]
    if harness := HARNESSES.get(caller.harness):
        dropped += [key for key in harness.keys if not any(fnmatchcase(key, own) for own in keep)]
    names = set(dropped)
    prefixes = tuple(name[:-1] for name in dropped if name.endswith("*"))
    return {
        name: value
        for name, value in caller.environment.items()
        if name not in names and not name.startswith(prefixes)
    }


@dataclass(frozen=True)
class Unusable:
    """A CLI that is configured or installed, but cannot be run."""

    message: str
    disabled: bool = False


class Clis:
    def __init__(self, config: ConfigFile, plugins: Plugins) -> None:
        self._file = config
        self._plugins = plugins
        self._built_for: Config | None = None
        self._all: dict[str, Cli | Unusable] = {}

    def all(self) -> Mapping[str, Cli | Unusable]:
        config = self._file.last_good()
        if config is not self._built_for:
            self._plugins.load(config)
            installed = (name for name, kind in self._plugins.adapters.items() if not kind.recipe)
            names = sorted({*installed, *config.cli})
            self._all = {name: self._build(name, config.cli.get(name, {})) for name in names}
            self._built_for = config
        return self._all

    def usable(self) -> dict[str, Cli]:
        return {name: cli for name, cli in self.all().items() if isinstance(cli, Cli)}

    def get(self, name: str) -> Cli:
        cli = self.all().get(name)
        if isinstance(cli, Cli):
            return cli
        if cli is not None:
            raise Refused(cli.message)
        if problem := self._plugins.problems.get(name):
            raise Refused(problem)
        names = list(self.usable())
        available = f"Available: {', '.join(names)}." if names else "No adapter is installed."
        raise Refused(f"There is no CLI named {name!r}.{suggestion(name, names)} {available}")

    def check_table(self, name: str, table: dict[str, Any]) -> Cli:
        """Raises `Invalid`, naming key and cause."""
        at = ("cli", name)
        common = {key: value for key, value in table.items() if key in CliConfig.model_fields}
        config = validate(CliConfig, common, at)
        kind = self._adapter_for(name, config)
        if kind.recipe and config.command is None:
            raise Invalid([((*at, "command"), "a recipe needs the command to run.")])
        own = {key: value for key, value in table.items() if key not in common}
        return Cli(name, kind(validate(kind.options_type, own, at, CliConfig.model_fields)), config)

    def _build(self, name: str, table: dict[str, Any]) -> Cli | Unusable:
        if table.get("enabled") is False:
            message = f"{name} is disabled. Enable it with `cliworker config enable {name}`."
            return Unusable(message, disabled=True)
        try:
            return self.check_table(name, table)
        except Invalid as error:
            return Unusable(self._file.locate(error))
        except Exception as error:
            return Unusable(f"The adapter for {name} failed to start: {error!r}.")

    def _adapter_for(self, name: str, config: CliConfig) -> type[Adapter]:
        if config.adapter and config.protocol:
            raise Invalid([(("cli", name, "protocol"), "give adapter or protocol, not both.")])
        key = "protocol" if config.protocol else "adapter"
        wanted = config.protocol or config.adapter or name
        adapters = self._plugins.adapters
        fitting = [each for each, kind in adapters.items() if kind.recipe == bool(config.protocol)]
        if wanted in fitting:
            return adapters[wanted]
        cause = self._plugins.problems.get(wanted) or (
            f"no {key} named {wanted!r} is installed.{suggestion(wanted, fitting)} "
            f"Installed: {', '.join(sorted(fitting)) or 'none'}."
        )
        raise Invalid([(("cli", name, key), cause)])
