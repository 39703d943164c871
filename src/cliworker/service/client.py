"""The socket client.

It imports the standard library only, and nothing of ours, so that it starts quickly and can be
copied into a harness that has another environment.

The protocol is JSON-RPC, one message a line. A connection carries a `hello` and one request; a
stream answers with `item` notifications before its result. Closing the connection cancels the call.
A client that promises a receipt in its `hello` sends one when it has passed the result on.
"""

from __future__ import annotations

import json
import os
import socket
import sys
import time
from contextlib import contextmanager

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Mapping
    from typing import Any

ENDPOINT = "endpoint.json"
WORKER_MARKER = "CLIWORKER_WORKER"
RECEIPT = "receipt"
REFUSED, ANSWER_NEEDED, CONFLICT, UNREACHABLE, BUSY = 1, 2, 3, 4, 5

_START_SECONDS = 60
_HELLO_SECONDS = 30
# A receipt may find the connection closed, in a program that has chosen to die of SIGPIPE.
_NO_SIGNAL = getattr(socket, "MSG_NOSIGNAL", 0)
# The service serves every caller, so it inherits nothing that belongs to one of them.
_SERVICE_VARIABLES = (
    *("PATH", "HOME", "USER", "LOGNAME", "TMPDIR", "TZ", "PYTHONPATH", "PYTHONUSERBASE"),
    *("SYSTEMROOT", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "TEMP", "TMP", "PATHEXT", "COMSPEC"),
)


class ServiceError(Exception):
    def __init__(self, code: int, message: str, data: Any = None) -> None:
        super().__init__(message)
        self.code = code
        self.data = data


class Call:
    """One connection. `close` may come from another thread, to cancel."""

    def __init__(self, connection: socket.socket) -> None:
        self._socket = connection
        self._lines = connection.makefile("rb")
        self.result: Any = None

    def send(self, method: str, params: Mapping[str, Any]) -> None:
        message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        try:
            self._socket.sendall(json.dumps(message).encode() + b"\n", _NO_SIGNAL)
        except OSError:
            return  # Reading gives the reason, if the service gave one.

    def items(self) -> Iterator[Any]:
        """A stream's items. Afterwards `result` is set."""
        while (message := self._receive()).get("method") == "item":
            yield message["params"]["item"]
        if error := message.get("error"):
            raise ServiceError(error["code"], error["message"], error.get("data"))
        self.result = message["result"]

    def finish(self) -> Any:
        for _ in self.items():
            pass
        return self.result

    def wait_for_close(self) -> None:
        try:
            self._lines.read()
        except OSError:
            return

    def close(self) -> None:
        try:
            self._socket.shutdown(socket.SHUT_RDWR)
        except OSError:
            pass
        finally:
            self._socket.close()

    def __enter__(self) -> Call:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
        self._lines.close()

    def _receive(self) -> Any:
        try:
            line = self._lines.readline()
        except OSError:
            line = b""
        if not line.endswith(b"\n"):
            advice = "Check the worker's status before you send anything again."
            raise ServiceError(UNREACHABLE, f"The cliworker service went away. {advice}")
        return json.loads(line)


class Receipts:
    """Answers on their way to a conversation. Until `give`, the notices in them are only set aside.

    The service holds those for as long as the connection lasts, so they come again if we are
    killed. As a context manager, it gives the receipts unless the block fails.
    """

    def __init__(self) -> None:
        self._calls: list[Call] = []
        self._arrived: bool | None = None

    @contextmanager
    def holding(self, call: Call) -> Iterator[Call]:
        """The block reads the answer of a call that was opened with `receipt`."""
        try:
            yield call
        except BaseException:
            call.__exit__()
            raise
        self._calls.append(call)
        if self._arrived is not None:
            self._settle(self._arrived)

    def give(self) -> None:
        self._settle(True)

    def withhold(self) -> None:
        self._settle(False)

    def __enter__(self) -> Receipts:
        return self

    def __exit__(self, error: object, *_: object) -> None:
        self._settle(error is None)

    def _settle(self, arrived: bool) -> None:
        self._arrived = arrived
        while self._calls:
            with self._calls.pop() as call:
                if arrived:
                    call.send(RECEIPT, {})


class Client:
    def __init__(self, state: str, start: list[str], version: str) -> None:
        self.state = state
        self.start = start
        """The command that starts the service."""
        self.version = version

    def request(
        self, method: str, params: Mapping[str, Any], receipts: Receipts | None = None
    ) -> Any:
        call = self.open(method, params, receipt=receipts is not None)
        with receipts.holding(call) if receipts else call:
            return call.finish()

    def request_asking(
        self,
        method: str,
        params: Mapping[str, Any],
        ask: Callable[[dict[str, Any]], dict[str, str] | None],
        receipts: Receipts | None = None,
    ) -> Any:
        """Put each question that the call raises to `ask` (None cancels), and repeat the call."""
        caller = {**params["caller"], "answers": []}
        while True:
            try:
                return self.request(method, {**params, "caller": caller}, receipts)
            except ServiceError as error:
                if error.code != ANSWER_NEEDED:
                    raise
                question = error.data
            answer = {"id": question["id"], "answer": ask(question)}
            self.request(
                "call", {"caller": caller, "name": "questions.answer", "arguments": answer}
            )
            caller["answers"].append(question["id"])

    def open(self, method: str, params: Mapping[str, Any], *, receipt: bool = False) -> Call:
        """Send a request, starting the service if need be."""
        deadline = time.monotonic() + _START_SECONDS
        while (call := self.connect(receipt=receipt)) is None:
            if time.monotonic() > deadline:
                log = os.path.join(self.state, "service.log")
                raise ServiceError(UNREACHABLE, f"The cliworker service does not start. See {log}.")
            self._start_service()
        call.send(method, params)
        return call

    def connect(self, *, receipt: bool = False) -> Call | None:
        """A connection that is ready for its request; None if no service runs."""
        try:
            with open(os.path.join(self.state, ENDPOINT), "rb") as file:
                endpoint = json.load(file)
            connection = _dial(endpoint["address"])
        except (OSError, ValueError):
            return None
        call = Call(connection)
        began = time.monotonic()
        greeting = {"token": endpoint["token"], "version": self.version, "receipt": receipt}
        try:
            call.send("hello", greeting)
            hello = call.finish()
        except ServiceError as error:
            call.__exit__()
            if error.code != UNREACHABLE:
                raise
            if time.monotonic() - began < _HELLO_SECONDS:
                return None
            stuck = f"The cliworker service (process {endpoint['pid']}) does not answer."
            raise ServiceError(UNREACHABLE, f"{stuck} Resume or end that process.") from None
        connection.settimeout(None)
        # The proof shows that it is our service, not a stranger at the address of a dead one.
        if hello.get("proof") == endpoint["proof"] and not hello.get("retiring"):
            return call
        if hello.get("retiring"):
            call.wait_for_close()
        call.__exit__()
        return None

    def _start_service(self) -> None:
        """Returns once it serves, or has found that another does."""
        import subprocess

        if os.environ.get(WORKER_MARKER):
            why = "This is a cliworker worker, and workers do not delegate or approve."
            raise ServiceError(REFUSED, f"{why} Do the work yourself, and do not retry.")
        environment = {name: os.environ[name] for name in _SERVICE_VARIABLES if name in os.environ}
        detached: dict[str, Any] = {"start_new_session": True}
        if sys.platform == "win32":
            detached = {
                "creationflags": subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
            }
        try:
            starter = subprocess.Popen(
                self.start,
                env={**environment, "PYTHONUTF8": "1"},
                cwd=os.path.abspath(os.sep),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                **detached,
            )
        except OSError as error:
            raise ServiceError(
                UNREACHABLE, f"Cannot start the cliworker service: {error}."
            ) from None
        assert starter.stdout is not None
        with starter.stdout as output:
            said = output.read().decode(errors="replace").strip()
        if sys.platform != "win32":
            starter.wait()
        if not said.endswith("ready"):
            raise ServiceError(UNREACHABLE, said or "The cliworker service ended as it started.")


def _dial(address: str | int) -> socket.socket:
    if sys.platform == "win32":
        return socket.create_connection(("127.0.0.1", int(address)), _HELLO_SECONDS)
    connection = socket.socket(socket.AF_UNIX)
    try:
        connection.settimeout(_HELLO_SECONDS)
        # The service spells paths in UTF-8, whatever the locale here.
        connection.connect(str(address).encode(errors="surrogateescape"))
    except OSError:
        connection.close()
        raise
    return connection
