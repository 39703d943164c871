"""Finding and loading plugins. One that fails is named, and stops nothing else."""

from collections.abc import Iterator
from importlib.metadata import EntryPoint, entry_points
from typing import Any

import pluggy

from cliworker import hookspec
from cliworker.adapter.api import API_VERSION, Adapter
from cliworker.config.schema import Config

GROUP = "cliworker"
CORE = "core"


def installed() -> dict[str, EntryPoint]:
    return {point.name: point for point in entry_points(group=GROUP)}


def fingerprint(points: dict[str, EntryPoint]) -> set[tuple[str, str, str | None]]:
    """Changes when a plugin is installed, removed or upgraded."""
    return {
        (name, each.value, getattr(each.dist, "version", None)) for name, each in points.items()
    }


class Plugins:
    def __init__(self) -> None:
        self._manager = pluggy.PluginManager(GROUP)
        self._manager.add_hookspecs(hookspec)
        self.installed = installed()
        self._untried = dict(self.installed)
        self.adapters: dict[str, type[Adapter]] = {}
        self.problems: dict[str, str] = {}
        """What went wrong, by plugin."""

    def load(self, config: Config) -> None:
        """Import the plugins that are not yet loaded, except those of disabled adapters."""
        disabled = {name for name, table in config.cli.items() if table.get("enabled") is False}
        borrowed = [
            table.get("adapter") for name, table in config.cli.items() if name not in disabled
        ]
        # Our own plugin goes first, so that no other can take the name of one of its tools.
        for name in sorted(self._untried, key=lambda name: (name != CORE, name)):
            if name not in disabled or name in borrowed:
                self._load(self._untried.pop(name))

    def each(self, hook: str, **arguments: Any) -> Iterator[tuple[str, Any]]:
        """Call each plugin's implementation on its own, and yield its name and result."""
        for found in getattr(self._manager.hook, hook).get_hookimpls():
            try:
                yield found.plugin_name, found.function(*(arguments[a] for a in found.argnames))
            except Exception as error:
                self.blame(found.plugin_name, f"failed in {hook}: {error!r}")

    def blame(self, name: str, what: str) -> None:
        self.problems[name] = f"The plugin {name} {what}."

    def _load(self, point: EntryPoint) -> None:
        try:
            self._manager.register(plugin := point.load(), point.name)
            self._manager.check_pending()
            others = [each for each in self._manager.get_plugins() if each is not plugin]
            offered = self._manager.subset_hook_caller("register_adapters", others)()
            for adapter in (adapter for adapters in offered for adapter in adapters):
                self._admit(point.name, adapter)
        except (Exception, SystemExit) as error:
            if self._manager.has_plugin(point.name):
                self._manager.unregister(name=point.name)
            self.blame(point.name, f"failed to load: {error!r}")

    def _admit(self, plugin: str, adapter: type[Adapter]) -> None:
        wanted = getattr(adapter, "api_version", None)
        if wanted != API_VERSION:
            versions = f"adapter API version {wanted}, and this cliworker has {API_VERSION}"
            self.blame(plugin, f"needs {versions}. Install releases that match")
        elif self.adapters.setdefault(adapter.name, adapter) is not adapter:
            self.blame(plugin, f"offers an adapter named {adapter.name}, and so does another")
