import sys

import pytest


@pytest.fixture
def terminal(box):
    """Start a command in a real terminal."""
    import pexpect

    started = []

    def spawn(*arguments, **variables):
        environment = {**box.env, "TERM": "xterm", **variables}
        options = {"encoding": "utf-8", "timeout": 60, "dimensions": (24, 80)}
        command = ["-m", "cliworker", *arguments]
        started.append(
            pexpect.spawn(sys.executable, command, cwd=box.project, env=environment, **options)
        )
        return started[-1]

    yield spawn
    for child in started:
        child.close(force=True)
