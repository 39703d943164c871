"""`demo`: a real Codex fixes a bug in a scratch project. Only its model is scripted."""

import os
import shlex
import subprocess
import sys
import tempfile
from argparse import ArgumentParser, Namespace
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from cliworker.commands.output import say
from cliworker.model.errors import Refused

if TYPE_CHECKING:
    from cliworker.testing.model import ScriptedModel
    from cliworker.testing.sandbox import Sandbox

_FILES = {
    ".gitignore": "__pycache__/\n",
    "auth.py": """\
USERS = {"ada@example.com": "open sesame"}


def login(email, password):
    return USERS.get(email) == password
""",
    "test_auth.py": """\
import unittest

from auth import login


class LoginTest(unittest.TestCase):
    def test_letter_case_in_the_address_is_ignored(self):
        self.assertTrue(login("Ada@Example.com", "open sesame"))
""",
}
_FIX = """\
*** Update File: auth.py
@@
-    return USERS.get(email) == password
+    return USERS.get(email.lower()) == password
"""
_NEW_TEST = """\
*** Update File: test_auth.py
@@
         self.assertTrue(login("Ada@Example.com", "open sesame"))
+
+    def test_a_wrong_password_is_refused(self):
+        self.assertFalse(login("ada@example.com", "guess"))
"""
_TASK, _FOLLOW_UP = "Fix the login bug", "Add a test for a wrong password"


def demo(parser: ArgumentParser) -> None:
    parser.set_defaults(handler=_demo)


def _demo(arguments: Namespace) -> int:
    from cliworker.testing.model import ScriptedModel
    from cliworker.testing.sandbox import Sandbox

    if not (find_spec("codex_cli_bin") and find_spec("cliworker_codex")):
        raise Refused('The demo needs its extra. In a clone of cliworker: pip install ".[demo]"')
    say("A real Codex binary fixes a bug in a scratch project. Its model is scripted:", "bold")
    say("no account is used, and none of your settings is read or changed.", "bold")
    with (
        tempfile.TemporaryDirectory(prefix="cliworker-demo-", ignore_cleanup_errors=True) as root,
        ScriptedModel() as model,
        Sandbox(Path(root)) as box,
    ):
        _script(model)
        _furnish(box, model.url)
        return _perform(box)


def _script(model: "ScriptedModel") -> None:
    from cliworker.testing.model import Call, Say

    def patch(body: str) -> Call:
        return Call("apply_patch", f"*** Begin Patch\n{body}*** End Patch\n")

    model.on(
        _TASK,
        Call("exec_command", {"cmd": "cat auth.py"}, say="I will read the login code."),
        patch(_FIX),
        Say("The address was compared letter for letter. It is now lowercased first."),
    )
    model.on(_FOLLOW_UP, patch(_NEW_TEST), Say("I added a test that a wrong password is refused."))


def _furnish(box: "Sandbox", url: str) -> None:
    from cliworker.testing.codex import configure_codex

    for name, text in _FILES.items():
        (box.project / name).write_text(text)
    configure_codex(box.home, url)
    program = import_module("codex_cli_bin").bundled_codex_path()
    checks = {"tests": f'"{sys.executable}" -B -m unittest'}
    box.configure(
        {
            "cli": {"codex": {"command": [str(program)]}},
            "project": {str(box.project): {"checks": checks}},
        }
    )


def _perform(box: "Sandbox") -> int:
    say("\n$ python -m unittest", "cyan")
    say(box.run(sys.executable, "-B", "-m", "unittest").stderr.splitlines()[-1])
    for step in (
        ["run", "codex", _TASK, "--check", "tests"],
        ["diff", "codex-1"],
        ["followup", "codex-1", _FOLLOW_UP, "--check", "tests"],
        ["status"],
    ):
        say(f"\n$ cliworker {shlex.join(step)}", "cyan")
        command = [sys.executable, "-m", "cliworker", *step]
        if subprocess.call(command, cwd=box.project, env=box.env | _terminal_settings()):
            return 1
    say("\nNext: `cliworker doctor` shows which of your own CLIs are ready.", "bold")
    return 0


def _terminal_settings() -> dict[str, str]:
    return {name: os.environ[name] for name in ("TERM", "NO_COLOR") if name in os.environ}
