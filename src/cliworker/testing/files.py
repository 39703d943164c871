"""Writing a CLI's configuration in a test."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomlkit


def save(file: Path, content: Mapping[str, Any] | str) -> Path:
    """Text as it is; a table as TOML if the name says so, else as JSON, which is YAML too."""
    if not isinstance(content, str):
        content = tomlkit.dumps(content) if file.suffix == ".toml" else json.dumps(content)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(content, encoding="utf-8")
    return file
