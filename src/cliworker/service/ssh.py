"""Reaching a cliworker on another machine, through the person's own ssh.

Each request is one `ssh HOST cliworker relay`, which passes it to the service there. Whatever the
person typed travels as JSON, so no shell on the way reads any of it.
"""

import base64
import json
import secrets
import subprocess
import tempfile
import threading
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import suppress
from typing import Any

from cliworker.service.client import REFUSED, UNREACHABLE, Client, Receipts, ServiceError
from cliworker.text import one_line

GREETING = b"cliworker relay 1\n"

# No agent, display or port of this machine is offered there, and a dead link is noticed.
_OPTIONS = ("-a", "-x", "-oClearAllForwardings=yes", "-oRemoteCommand=none")
_LIMITS = ("-oConnectTimeout=15", "-oServerAliveInterval=10", "-oServerAliveCountMax=3")
_PAUSES = (0.1, 0.5, 1, 2, 5, 10, *[30] * 120)
_SENT_ONCE = ("runs.start", "runs.followup", "comparisons.start", "lanes.add")
_SAFE_TO_REPEAT = (
    *("relay.once", "runs.status", "runs.list", "runs.stop", "quotas.list", "workers.never_run"),
    *("questions.list", "questions.answer", "events.watch", "comparisons.watch"),
)


class _Dropped(Exception):
    """ssh ended before the answer was complete. The text is what it said."""


class Tunnel(Client):
    """A client of the far service. `close` may come from another thread, to cancel."""

    def __init__(
        self,
        place: Mapping[str, Any],
        environment: Mapping[str, str],
        on_drop: Callable[[str], object] = lambda message: None,
    ) -> None:
        self._place = place
        self._environment = environment
        self._on_drop = on_drop
        self._links: set[subprocess.Popen[bytes]] = set()
        self._closed = threading.Event()
        self.was_reached = False

    def request(
        self, method: str, params: Mapping[str, Any], receipts: Receipts | None = None
    ) -> Any:
        """It owes no receipt: after a drop, a call that reports a run is repeated."""
        if params["name"] in _SENT_ONCE:
            call = {key: params[key] for key in ("name", "arguments")}
            arguments = {"token": secrets.token_hex(16), **call}
            params = {**params, "name": "relay.once", "arguments": arguments}
        [answer] = self._persist(method, params)
        return answer["result"]

    def stream(self, params: Mapping[str, Any]) -> Generator[Any, None, None]:
        """After a drop, it goes on from the last event that arrived."""
        arguments = dict(params["arguments"])
        for message in self._persist("stream", {**params, "arguments": arguments}):
            if item := message.get("item"):
                if item.get("events"):
                    arguments["after"] = item["events"][-1]["seq"]
                yield item

    def run_there(self, arguments: list[str], *, terminal: bool) -> int:
        """Run a whole command there, on our standard streams."""
        order = json.dumps([self._place["directory"], *arguments]).encode()
        command = self._command("-t" if terminal else "-T", base64.b32encode(order).decode())
        try:
            code = subprocess.call(command, env=self._environment)
        except OSError as error:
            raise _cannot_start(error) from None
        if code in (126, 127, 255):  # The far shell's, and ssh's own.
            raise self._unreachable("See the message above.")
        return code

    def close(self) -> None:
        self._closed.set()
        for link in tuple(self._links):
            link.terminate()

    def _persist(self, method: str, params: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
        pauses = None
        while True:
            try:
                for message in self._exchange(method, params):
                    pauses = None
                    yield message
                return
            except _Dropped as drop:
                if self._closed.is_set() or not self.was_reached:
                    raise self._unreachable(str(drop)) from None
                if params["name"] not in _SAFE_TO_REPEAT:
                    raise self._unreachable("The link dropped. See whether it was done.") from None
                if pauses is None:
                    self._on_drop(f"The link to {self._place['name']} dropped. Reconnecting.")
                    pauses = iter(_PAUSES)
                if (pause := next(pauses, None)) is None or self._closed.wait(pause):
                    raise self._unreachable(f"{drop} Work there goes on.") from None

    def _exchange(self, method: str, params: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
        caller = {**params["caller"], "directory": self._place["directory"], "environment": {}}
        request = {"method": method, "params": {**params, "caller": caller}}
        for line in self._lines(json.dumps(request).encode() + b"\n"):
            message = json.loads(line)
            if error := message.get("error"):
                raise ServiceError(**error)
            yield message
            if "result" in message:
                return

    def _lines(self, request: bytes) -> Iterator[bytes]:
        with tempfile.TemporaryFile() as said:
            link = self._link(said)
            assert link.stdin
            assert link.stdout
            try:
                # A login script may have printed something first.
                if any(line.endswith(GREETING) for line in link.stdout):
                    self.was_reached = True
                    with suppress(OSError):
                        link.stdin.write(request)
                        link.stdin.flush()
                    yield from (line for line in link.stdout if line.endswith(b"\n"))
            finally:
                self._links.discard(link)
                link.terminate()
                with suppress(OSError), link:
                    pass
            said.seek(0)
            raise _Dropped(one_line(said.read()[-500:].decode(errors="replace"), 500))

    def _link(self, stderr: Any) -> subprocess.Popen[bytes]:
        pipe = subprocess.PIPE
        try:
            link = subprocess.Popen(
                self._command("-T"), stdin=pipe, stdout=pipe, stderr=stderr, env=self._environment
            )
        except OSError as error:
            raise _cannot_start(error) from None
        self._links.add(link)
        if self._closed.is_set():
            link.terminate()
        return link

    def _command(self, terminal: str, *words: str) -> list[str]:
        place = self._place
        relay = " ".join([place["command"], "relay", *words])
        return [*place["ssh"], *_OPTIONS, *_LIMITS, terminal, "--", place["address"], relay]

    def _unreachable(self, why: str) -> ServiceError:
        name = self._place["name"]
        advice = f" Check `ssh {self._place['address']}`, and host.{name}.command in the config."
        message = f"Cannot reach cliworker on {name}. {why}{advice * (not self.was_reached)}"
        return ServiceError(UNREACHABLE, message)


def _cannot_start(error: OSError) -> ServiceError:
    return ServiceError(REFUSED, f"Cannot start ssh: {error}. Install OpenSSH's client.")
