"""Using a plugin from its source tree, without installing it."""

import os
import tomllib
from pathlib import Path


def python_path(project: Path, scratch: Path) -> str:
    """A PYTHONPATH on which the project's `src` folder and its entry points are found.

    The service inherits PYTHONPATH from the client that starts it.
    """
    described = tomllib.loads((project / "pyproject.toml").read_text("utf-8"))["project"]
    name, version = described["name"].replace("-", "_"), described["version"]
    points = "".join(
        f"{key} = {to}\n" for key, to in described["entry-points"]["cliworker"].items()
    )
    metadata = scratch / f"{name}-{version}.dist-info"
    metadata.mkdir(parents=True, exist_ok=True)
    (metadata / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n")
    (metadata / "entry_points.txt").write_text(f"[cliworker]\n{points}")
    return os.pathsep.join([str(scratch), str(project / "src")])
