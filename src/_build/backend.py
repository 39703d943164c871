"""Hatchling, except that a source distribution never records this checkout's paths."""

import os
from typing import Any

from hatchling import build as _hatchling
from hatchling.build import (
    build_editable,
    build_wheel,
    get_requires_for_build_editable,
    get_requires_for_build_sdist,
    get_requires_for_build_wheel,
)

__all__ = [
    "build_editable",
    "build_sdist",
    "build_wheel",
    "get_requires_for_build_editable",
    "get_requires_for_build_sdist",
    "get_requires_for_build_wheel",
]


def build_sdist(sdist_directory: str, config_settings: dict[str, Any] | None = None) -> str:
    os.environ["CLIWORKER_RELEASE"] = "1"
    return _hatchling.build_sdist(sdist_directory, config_settings)
