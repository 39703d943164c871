import pytest

from cliworker.testing.conformance import Conformance

pytest_plugins = ["cliworker.testing.conformance.plugin"]
pytestmark = pytest.mark.matrix


class TestMimo(Conformance):
    pass
