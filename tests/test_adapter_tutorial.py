import os
import re
import shutil
import subprocess
import sys
import sysconfig
import venv
from dataclasses import fields
from pathlib import Path

import pytest

from cliworker.adapter import Adapter, Capabilities, Reporter, Session
from cliworker.testing.conformance import Subject

ROOT = Path(__file__).parents[1]
EXAMPLE = ROOT / "examples" / "adapter"
CODE = (EXAMPLE / "src" / "cliworker_tinypi" / "__init__.py").read_text("utf-8")
PAGE = (ROOT / "doc" / "adapters.md").read_text("utf-8")


def test_the_adapter_has_under_100_lines():
    assert len(CODE.splitlines()) < 100


def test_the_tutorial_shows_the_examples_own_code():
    files = [EXAMPLE / "pyproject.toml", EXAMPLE / "tests" / "test_conformance.py"]
    source = "".join([CODE, *(file.read_text("utf-8") for file in files)])
    blocks = re.findall(r"```(?:python|toml)\n(.*?)```", PAGE.split("## Reference")[0], re.DOTALL)
    assert blocks
    assert [block for block in blocks if block not in source] == []


def test_the_reference_names_the_whole_api():
    members = [name for kind in (Adapter, Session, Reporter) for name in vars(kind)]
    members += [field.name for kind in (Capabilities, Subject) for field in fields(kind)]
    public = [name for name in members if not name.startswith("_")]
    assert [name for name in public if not re.search(rf"`{name}\b", PAGE)] == []


@pytest.mark.matrix
def test_installed_beside_a_clean_core_it_runs_workers_and_conforms(tmp_path):
    python = clean_environment(tmp_path / "venv")
    example = shutil.copytree(EXAMPLE, tmp_path / "example")
    offline = ("--no-index", "--no-deps", "--no-build-isolation", "--no-compile")
    run(python, "-m", "pip", "install", *offline, ROOT, example, cwd=tmp_path)

    listing = "from cliworker import plugins; print(*sorted(plugins.installed()), plugins.__file__)"
    core, adapter, file = run(python, "-c", listing, cwd=tmp_path).strip().split(maxsplit=2)
    assert (core, adapter) == ("core", "tinypi")
    assert Path(file).is_relative_to(tmp_path)

    assert " passed" in run(python, "-m", "pytest", f"--basetemp={tmp_path / 't'}", cwd=example)


def clean_environment(folder):
    """A new virtualenv that borrows the running one's libraries, but nothing of cliworker's."""
    venv.create(folder, symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", {"base": str(folder), "platbase": str(folder)})
    borrowed = folder / "borrowed"
    borrowed.mkdir()
    for entry in Path(sysconfig.get_path("purelib")).iterdir():
        if "cliworker" not in entry.name:
            (borrowed / entry.name).symlink_to(entry)
    Path(paths["purelib"], "borrowed.pth").write_text(str(borrowed), "utf-8")
    return Path(paths["scripts"], Path(sys.executable).name)


def run(*command, cwd):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout
