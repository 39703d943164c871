from cliworker.testing.conformance import Conformance

pytest_plugins = ["cliworker.testing.conformance.plugin"]


class TestClaude(Conformance):
    pass
