import pytest
from tests.panel.codex import add_codex
from tests.panel.viewer import Viewer

from cliworker.testing.model import ScriptedModel
from cliworker.testing.panel import chromium


@pytest.fixture(scope="module")
def browser():
    """Playwright runs an event loop, so it must be gone before other modules' async tests."""
    with chromium() as browser:
        yield browser


@pytest.fixture
def panel(box, browser):
    """The panel on `box`. A script error, or anything that the policy blocks, fails the test."""
    with Viewer(box, browser) as viewer:
        yield viewer


@pytest.fixture
def model(box):
    """Plays the model of a real Codex."""
    with ScriptedModel() as model:
        add_codex(box, model)
        yield model
