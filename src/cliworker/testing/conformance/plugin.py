"""The suite's fixtures. A module's tests share one sandbox, one service and one model."""

import os
from collections.abc import Iterator

import pytest

from cliworker.testing.conformance import Rig, Subject
from cliworker.testing.model import ScriptedModel
from cliworker.testing.sandbox import Sandbox


@pytest.fixture(scope="module")
def cli_model() -> Iterator[ScriptedModel]:
    with ScriptedModel() as model:
        yield model


@pytest.fixture(scope="module")
def cli_sandbox(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Sandbox]:
    with Sandbox(tmp_path_factory.mktemp("cli")) as sandbox:
        # The service stays up between tests, and few idle CLIs stay with it.
        sandbox.configure({"ask": False, "idle_timeout": 600, "max_warm": 3})
        yield sandbox


@pytest.fixture(scope="module")
def _module_rig(cli_subject: Subject, cli_model: ScriptedModel, cli_sandbox: Sandbox) -> Rig:
    folders = [*map(str, cli_subject.path), cli_sandbox.env["PATH"]]
    cli_sandbox.env["PATH"] = os.pathsep.join(folders)
    if cli_subject.write is None:
        cli_model.min_tools = 0
    return Rig(cli_subject, cli_sandbox, cli_model)


@pytest.fixture
def rig(_module_rig: Rig) -> Iterator[Rig]:
    yield _module_rig
    _module_rig.stop_unfinished()
