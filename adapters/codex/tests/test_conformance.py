from cliworker.testing.conformance import Conformance

pytest_plugins = ["cliworker.testing.conformance.plugin"]


class TestCodex(Conformance):
    pass
