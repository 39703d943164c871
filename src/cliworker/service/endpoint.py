"""The socket, and the file that tells clients where it is."""

import json
import os
import secrets
import shutil
import socket
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from cliworker.atomic import replace_file
from cliworker.model.errors import Refused
from cliworker.service.client import ENDPOINT
from cliworker.service.lock import EMBEDDED, try_lock

_SOCKET = "service.sock"
_LONGEST_ADDRESS = 100
_BACKLOG = 1024


@dataclass(frozen=True)
class Endpoint:
    listener: socket.socket
    token: str = field(default_factory=secrets.token_hex, repr=False)
    """What a client shows."""
    proof: str = field(default_factory=secrets.token_hex, repr=False)
    """What the service shows back."""


@contextmanager
def claim_endpoint(folder: str) -> Iterator[Endpoint | None]:
    """None if another service has the home."""
    state = Path(folder)
    lock = try_lock(state)
    if lock is None:
        if (state / EMBEDDED).exists():
            raise Refused(f"A program has opened {state} for itself, with open_host(home=...).")
        time.sleep(0.05)  # It is starting or stopping; spare the client a busy loop.
        yield None
        return
    with ExitStack() as cleanup:
        cleanup.callback(lock.release)
        listener, address = _listen(state, cleanup)
        endpoint = Endpoint(listener)
        cleanup.callback((state / ENDPOINT).unlink, missing_ok=True)
        _publish(state, address, endpoint)
        yield endpoint


def _listen(state: Path, cleanup: ExitStack) -> tuple[socket.socket, str | int]:
    if sys.platform == "win32":
        listener = cleanup.enter_context(socket.create_server(("127.0.0.1", 0), backlog=_BACKLOG))
        return listener, listener.getsockname()[1]
    _remove_stale_socket(state)
    path = state / _SOCKET
    if len(os.fsencode(path)) > _LONGEST_ADDRESS:
        path = Path(tempfile.mkdtemp(prefix="cliworker-", dir="/tmp"), _SOCKET)
        cleanup.callback(shutil.rmtree, path.parent, ignore_errors=True)
    cleanup.callback(path.unlink, missing_ok=True)
    listener = cleanup.enter_context(socket.socket(socket.AF_UNIX))
    listener.bind(str(path))
    path.chmod(0o600)
    listener.listen(_BACKLOG)
    return listener, str(path)


def _remove_stale_socket(state: Path) -> None:
    (state / _SOCKET).unlink(missing_ok=True)
    with suppress(OSError, ValueError, KeyError):
        old = Path(json.loads((state / ENDPOINT).read_bytes())["address"])
        # A state folder that was copied names the socket of a service that may well be alive.
        if old.parent.parent == Path("/tmp") and not _answers(old):
            old.unlink()
            old.parent.rmdir()


def _answers(address: Path) -> bool:
    if sys.platform == "win32":
        return False
    with socket.socket(socket.AF_UNIX) as probe:
        return probe.connect_ex(str(address)) == 0


def _publish(state: Path, address: str | int, endpoint: Endpoint) -> None:
    facts = {"address": address, "token": endpoint.token, "proof": endpoint.proof}
    replace_file(state / ENDPOINT, json.dumps({**facts, "pid": os.getpid()}).encode())
