"""What a harness's installer offers, and the table of them."""

from dataclasses import asdict, dataclass
from importlib import import_module
from typing import Literal, Protocol, cast

from cliworker.home import Home
from cliworker.model.errors import Refused

INSTALLERS = {
    "dsh": "cliworker.bridges.dsh.installer",
    "claude": "cliworker.bridges.claude_code.installer",
    "codex": "cliworker.bridges.codex.installer",
    "hermes": "cliworker.bridges.hermes.installer",
}


@dataclass(frozen=True)
class Check:
    state: Literal["not-installed", "ok", "stale", "broken"]
    """`stale`: installing again would change it. `broken`: the harness cannot use it."""
    message: str | None = None
    """What is wrong, and the next step."""


class Installer(Protocol):
    """A module with these three functions. Each raises `Refused` for what the person must mend."""

    def install(self, home: Home) -> str:
        """Add or refresh our entries, recording this interpreter and `home`. Returns what next."""

    def uninstall(self, home: Home) -> bool:
        """Remove our entries and no others. False if there were none."""

    def check(self, home: Home) -> Check:
        """Reads files only: it changes nothing and starts no program."""


def installer_for(harness: str) -> Installer:
    return cast(Installer, import_module(INSTALLERS[harness]))


def check_bridges(home: Home) -> list[dict[str, str | None]]:
    """For each harness: `harness`, `state` and `message`."""
    return [{"harness": harness, **asdict(_check(harness, home))} for harness in INSTALLERS]


def _check(harness: str, home: Home) -> Check:
    try:
        found = installer_for(harness).check(home)
    except (Refused, OSError, ImportError) as error:
        return Check("broken", str(error))
    if found.message is None and found.state != "ok":
        return Check(found.state, f"Run `cliworker install {harness}`.")
    return found
