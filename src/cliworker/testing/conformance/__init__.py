"""The tests that every adapter must pass, run through the real commands and the real CLI.

One fixture points the CLI at the scripted model, and one empty class collects the tests:

    import pytest

    from cliworker.testing.conformance import Conformance, Subject
    from cliworker.testing.model import Call

    pytest_plugins = ["cliworker.testing.conformance.plugin"]

    @pytest.fixture(scope="module")
    def cli_subject(cli_sandbox, cli_model):
        cli_sandbox.env |= {"MYTOOL_URL": cli_model.url, "MYTOOL_KEY": Subject.KEY}
        return Subject(
            name="mytool",
            path=[...],  # folders to put on PATH
            write=lambda file, text: Call("write", {"path": str(file), "content": text}),
            shell=lambda command: Call("bash", {"command": command}),
            model="m2",
            effort="high",
        )

    class TestMytool(Conformance):
        pass

Nothing is skipped: where the adapter does not declare a capability, its refusal is tested. Tests of
your own, in the same module, can take the `rig` fixture. They share the sandbox and its service.
The plugin brings `cli_sandbox`, `cli_model` and `rig`; `mangling` helps with property tests.
"""

import pytest

_PARTS = ("access", "approvals", "endings", "project", "questions", "sessions", "turns")
# Before the imports, so that a failed assertion shows its values.
pytest.register_assert_rewrite(*(f"{__name__}._{part}" for part in _PARTS))

from cliworker.testing.conformance._questions import Questions  # noqa: E402
from cliworker.testing.conformance._rig import Rig, ended, refused  # noqa: E402
from cliworker.testing.conformance._subject import Subject  # noqa: E402
from cliworker.testing.conformance._suite import Conformance  # noqa: E402

__all__ = ["Conformance", "Questions", "Rig", "Subject", "ended", "refused"]
