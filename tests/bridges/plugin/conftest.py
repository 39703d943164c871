import pytest
from tests.bridges.plugin.stage import open_stage


@pytest.fixture
def harnesses(tmp_path, example_plugin):
    with open_stage(tmp_path, example_plugin) as harnesses:
        yield harnesses
