import signal
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from tests.desk import Desk

from cliworker import open_host
from cliworker.testing import agent, plugins
from cliworker.testing.sandbox import Sandbox

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# A suite that was started in the background ignores SIGINT, and so would all that it starts.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
def box(tmp_path):
    """A sandbox in which the scripted agent is the CLI `fake`."""
    with Sandbox(tmp_path) as box:
        levels = {"read": [], "edit": [], "full": []}
        fake = {"protocol": "acp", "command": agent.command(), "access": levels}
        box.configure({"cli": {"fake": fake}})
        yield box


@pytest.fixture(scope="session")
def example_plugin(tmp_path_factory):
    """The PYTHONPATH that gives a service the plugin in examples/plugin."""
    project = Path(__file__).parents[1] / "examples" / "plugin"
    return plugins.python_path(project, tmp_path_factory.mktemp("example-plugin"))


@pytest.fixture
async def desk(box):
    async with open_host(box.cliworker_home) as host:
        yield Desk(host, box)
