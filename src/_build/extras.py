"""One extra for each folder under adapters/, so that adding an adapter edits no shared file."""

import os
import tomllib
from pathlib import Path
from typing import Any

from hatchling.metadata.plugin.interface import MetadataHookInterface


class Extras(MetadataHookInterface):
    def update(self, metadata: dict[str, Any]) -> None:
        manifests = sorted(Path(self.root).glob("adapters/*/pyproject.toml"))
        adapters = {manifest.parent.name: [_requirement(manifest)] for manifest in manifests}
        metadata["optional-dependencies"] = {
            **adapters,
            "all": [requirement for [requirement] in adapters.values()],
            "demo": [*adapters.get("codex", []), "openai-codex-cli-bin==0.173.0"],
            "testing": ["pytest>=8.3"],
        }


def _requirement(manifest: Path) -> str:
    project = tomllib.loads(manifest.read_text("utf-8"))["project"]
    if os.environ.get("CLIWORKER_RELEASE"):
        return f"{project['name']}=={project['version']}"
    return f"{project['name']} @ {manifest.parent.as_uri()}"
