"""Finding and reaching a sandbox's processes."""

import json
import subprocess
import sys
from contextlib import contextmanager, suppress

import psutil

from cliworker.home import Home
from cliworker.testing.sandbox import is_alive, wait_until


def client(box):
    """A socket client. A service that it starts gets the sandbox's folders, not this process's."""
    found = Home.at(str(box.cliworker_home)).client()
    found.start[:0] = ["env", f"HOME={box.home}", f"TMPDIR={box.tmp}"]
    return found


def address(box):
    return _endpoint(box)["address"]


def service(box):
    """The process that serves this sandbox; None if there is none."""
    state = box.cliworker_home / "state"
    with suppress(OSError, psutil.Error):
        process = psutil.Process(_endpoint(box)["pid"])
        if str(state) in process.cmdline():
            return process
    return None


def processes_of(box):
    """Service, keepers, CLIs and their commands: all inherit the sandbox's home."""
    found = psutil.process_iter(["environ"])
    ours = (each for each in found if (each.info["environ"] or {}).get("HOME") == str(box.home))
    return [each for each in ours if is_alive(each.pid)]


def _endpoint(box):
    return json.loads((box.cliworker_home / "state" / "endpoint.json").read_text())


def pid_in(file):
    wait_until(file.exists)
    return int(file.read_text())


@contextmanager
def panel_url(box):
    command = [sys.executable, "-m", "cliworker", "panel", "--no-open", "--json"]
    with subprocess.Popen(command, cwd=box.project, env=box.env, stdout=subprocess.PIPE) as panel:
        try:
            yield json.loads(panel.stdout.readline())["url"]
        finally:
            panel.kill()
