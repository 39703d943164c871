"""What takes two users to show. Only root can be another user."""

import json
import os
import sys
import tempfile
from pathlib import Path

import pytest
from tests.reliability.clis import add_clis
from tests.reliability.ordinary_user import OrdinaryUser
from tests.reliability.processes import address, panel_url, processes_of

from cliworker.testing.sandbox import Sandbox

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or os.geteuid() != 0, reason="It needs root, to be another user."
)

_HELLO = """
import socket, sys
with socket.socket(socket.AF_UNIX) as connection:
    connection.connect(sys.argv[1])
    try:
        connection.sendall(sys.argv[2].encode() + b"\\n")
        print(connection.recv(100))
    except ConnectionError:
        print(b"")
"""
_GET = "import sys, urllib.request; urllib.request.urlopen(sys.argv[1])"


@pytest.fixture(scope="module")
def other():
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        yield OrdinaryUser(Path(folder))


@pytest.fixture(scope="module")
def box(other):
    """Its folders are open to all, so that only cliworker's own modes guard it."""
    with Sandbox(other.folder / "mine") as box:
        add_clis(box)
        box.configure({"idle_timeout": 600})
        for folder in (box.root, box.cliworker_home):
            folder.chmod(0o755)
        assert box.json("run", "fake", "my private prompt")["state"] == "completed"
        yield box


def test_another_user_reaches_neither_state_nor_socket(box, other):
    state = box.cliworker_home / "state"
    assert other.run("ls", box.cliworker_home).returncode == 0
    assert other.run("find", state, "-readable").stdout == ""
    assert other.run("cat", state / "cliworker.db").returncode
    assert "PermissionError" in other.run(other.python, "-c", _HELLO, address(box), "{}").stderr
    env = other.env | {"CLIWORKER_HOME": str(box.cliworker_home)}
    done = other.run(other.python, "-m", "cliworker", "status", env=env)
    assert (done.returncode, done.stdout, "Traceback" in done.stderr) == (1, "", False)


def test_the_service_answers_no_other_user_even_with_socket_and_token(box, other):
    state = box.cliworker_home / "state"
    token = json.loads((state / "endpoint.json").read_text())["token"]
    hello = json.dumps({"method": "hello", "params": {"token": token, "version": "0"}})
    os.chmod(address(box), 0o666)
    state.chmod(0o711)
    try:
        assert "proof" in box.run(sys.executable, "-c", _HELLO, address(box), hello).stdout
        assert other.run(other.python, "-c", _HELLO, address(box), hello).stdout == "b''\n"
    finally:
        state.chmod(0o700)


def test_another_user_has_no_way_into_the_panel(box, other):
    with panel_url(box) as url:
        bare, _, token = url.partition("?token=")
        assert "403" in other.run(other.python, "-c", _GET, bare).stderr
        public = " ".join(word for each in processes_of(box) for word in each.cmdline())
        assert "cliworker.service" in public
        assert token not in public
        assert "private prompt" not in public


@pytest.mark.parametrize(
    "tests",
    [
        "reliability/test_trust.py",
        pytest.param(
            "runtime/test_approvals.py runtime/test_secrets.py runtime/test_checks.py"
            " runtime/test_allow_rules.py",
            marks=pytest.mark.matrix,
        ),
        pytest.param(
            "core/test_tools.py core/test_selection.py core/test_packets.py"
            " commands/test_terminal.py",
            marks=pytest.mark.matrix,
        ),
        pytest.param("process service reliability/test_kills.py", marks=pytest.mark.matrix),
        pytest.param("reliability/test_chaos.py", marks=pytest.mark.matrix),
    ],
    ids=["trust", "runtime", "core", "processes", "chaos"],
)
def test_the_rules_hold_for_an_ordinary_user_too(other, tests):
    done = other.pytest(*(f"tests/{each}" for each in tests.split()))
    assert done.returncode == 0, done.stdout + done.stderr
