"""The CLIs that cliworker knows by name, whether or not they are installed."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from types import MappingProxyType


@dataclass(frozen=True)
class KnownCli:
    """One entry of `known_clis.toml`, which explains the fields."""

    name: str
    title: str
    aliases: tuple[str, ...] = ()
    everyday: tuple[str, ...] = ()
    elsewhere: tuple[str, ...] = ()
    not_slips: tuple[str, ...] = ()


def _load() -> dict[str, KnownCli]:
    entries = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return {
        name: KnownCli(name, entry.pop("title"), **{key: tuple(entry[key]) for key in entry})
        for name, entry in entries.items()
    }


KNOWN: Mapping[str, KnownCli] = MappingProxyType(_load())
