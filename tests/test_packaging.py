"""The ways to install, each from a clone that is gone by the time cliworker runs."""

import shutil
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest

from cliworker.testing import pins
from cliworker.testing.codex import configure_codex
from cliworker.testing.model import Say, ScriptedModel
from cliworker.testing.sandbox import Sandbox

ROOT = Path(__file__).parents[1]
BIN = "Scripts" if sys.platform == "win32" else "bin"


def run(*command, **options):
    subprocess.run([*map(str, command)], check=True, **options)


@pytest.fixture
def clone(tmp_path):
    """The tracked files as they are now, committed in a folder with a space in its name."""
    clone = tmp_path / "a clone"
    listed = subprocess.check_output(["git", "ls-files", "-z"], cwd=ROOT, text=True)
    for name in filter(None, listed.split("\0")):
        (clone / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, clone / name)
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    for arguments in (["init", "-q"], ["add", "-A"], [*identity, "commit", "-qm", "Clone"]):
        run("git", *arguments, cwd=clone)
    return clone


def from_folder(clone):
    return [f"{clone}[codex,claude]"]


def from_git_url(clone):
    return [f"cliworker[codex,claude] @ git+{clone.as_uri().replace('///', '//localhost/')}"]


def from_wheels(clone):
    dist = clone.with_name("dist")
    for project in (clone, clone / "adapters" / "codex", clone / "adapters" / "claude"):
        run(sys.executable, "-m", "build", "--quiet", "--outdir", dist, project)
    [core] = dist.glob("cliworker-*.whl")
    with zipfile.ZipFile(core) as wheel:
        [metadata] = [name for name in wheel.namelist() if name.endswith("/METADATA")]
        assert b"file:" not in wheel.read(metadata).partition(b"\n\n")[0]
    return ["--find-links", dist, f"{core}[codex,claude]"]


@pytest.mark.packaging
@pytest.mark.timeout(900)
@pytest.mark.parametrize("source", [from_folder, from_git_url, from_wheels])
def test_an_install_runs_a_worker_with_only_the_chosen_adapters(source, clone, tmp_path):
    run(sys.executable, "-m", "venv", tmp_path / "venv")
    scripts = tmp_path / "venv" / BIN
    run(scripts / "python", "-m", "pip", "install", "--quiet", *source(clone))
    shutil.rmtree(clone)
    codex = pins.path(ROOT / "adapters" / "codex" / "tests" / "pins.toml", "codex")
    with ScriptedModel() as model, Sandbox(tmp_path / "box", [scripts, *codex]) as box:
        model.on("hello", Say("Hello from Codex."))
        configure_codex(box.home, model.url, model=None)
        assert box.run("cliworker", "run", "codex", "hello").stdout == "Hello from Codex.\n"
        clis = box.json("doctor")["clis"]
        assert {each["cli"] for each in clis if each["state"] != "not-installed"} == {
            "codex",
            "claude",
        }
        assert len(clis) == 16
        assert 'pip install ".[pi]"' in box.run("cliworker", "run", "pi", "hello").stderr
    assert list((tmp_path / "venv").rglob("cliworker/panel/**/*.js"))


def test_every_adapter_is_a_workspace_member_that_does_not_depend_on_the_core():
    def read(folder):
        return tomllib.loads((folder / "pyproject.toml").read_text("utf-8"))

    adapters = {folder.name: read(folder)["project"] for folder in (ROOT / "adapters").iterdir()}
    assert set(read(ROOT)["tool"]["uv"]["sources"]) == {f"cliworker-{name}" for name in adapters}
    for name, project in adapters.items():
        assert project["name"] == f"cliworker-{name}"
        assert project["version"].endswith("+src")
        assert list(project["entry-points"]["cliworker"]) == [name]
        assert not any(need.startswith("cliworker") for need in project.get("dependencies", ()))
