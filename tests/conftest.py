import pytest
from hypothesis import HealthCheck, settings

from cliworker.testing import agent
from cliworker.testing.sandbox import Sandbox

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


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
