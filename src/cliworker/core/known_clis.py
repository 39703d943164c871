"""The CLIs that cliworker knows by name, whether or not they are installed."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from types import MappingProxyType
from typing import Any


@dataclass(frozen=True)
class KnownCli:
    """One entry of `known_clis.toml`, which explains the fields."""

    name: str
    title: str
    aliases: tuple[str, ...] = ()
    makers: tuple[str, ...] = ()
    everyday: tuple[str, ...] = ()
    not_slips: tuple[str, ...] = ()


def _entry(name: str, fields: dict[str, Any]) -> KnownCli:
    lists: dict[str, Any] = {
        key: tuple(value) for key, value in fields.items() if isinstance(value, list)
    }
    return KnownCli(name, **(fields | lists))


_DATA = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))

KNOWN: Mapping[str, KnownCli] = MappingProxyType(
    {name: _entry(name, fields) for name, fields in _DATA.items()}
)
