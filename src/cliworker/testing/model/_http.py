"""A threaded HTTP/1.1 server on loopback that starts and stops at once."""

import json
import socket
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from urllib.parse import parse_qsl

from cliworker.testing.model._request import Json, Request


class Exchange(BaseHTTPRequestHandler):
    """One connection. The server's `answer` replies to each request on it."""

    server: "Server"
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    wbufsize = -1

    def do_POST(self) -> None:
        headers = {name.lower(): value for name, value in self.headers.items()}
        try:
            request = Request(self.path.partition("?")[0], headers, self._body())
            self.server.answer(request, self)
        except ConnectionError:
            raise
        except Exception as error:
            self.server.errors.append(error)
            self.send_json(400, {"error": {"message": f"The script failed: {error!r}"}}, {})

    do_GET = do_HEAD = do_PUT = do_DELETE = do_POST

    def _body(self) -> Json:
        if self.headers.get("transfer-encoding") == "chunked":
            content = b"".join(self._chunks())
        else:
            length = int(self.headers.get("content-length", 0))
            content = self.rfile.read(length)
            if len(content) < length:
                raise ConnectionAbortedError
        kind = self.headers.get_content_type()
        if kind == "application/x-www-form-urlencoded":
            return dict(parse_qsl(content.decode()))
        return json.loads(content) if content and kind == "application/json" else {}

    def _chunks(self) -> Iterator[bytes]:
        while line := self.rfile.readline():
            size = int(line, 16)
            yield self.rfile.read(size + 2)[:size]
            if not size:
                return
        raise ConnectionAbortedError

    def send_json(self, status: int, body: object, headers: Mapping[str, str]) -> None:
        content = json.dumps(body).encode()
        length = str(len(content))
        self._start(
            status, {"content-type": "application/json", "content-length": length, **headers}
        )
        if self.command != "HEAD":
            self.wfile.write(content)

    def start_stream(self, headers: Mapping[str, str]) -> None:
        stream = {"content-type": "text/event-stream", "transfer-encoding": "chunked"}
        self._start(200, {**stream, **headers})

    def send_events(self, events: Iterable[str]) -> None:
        if content := "".join(events).encode():
            self.wfile.write(b"%x\r\n%b\r\n" % (len(content), content))

    def end_stream(self) -> None:
        self.wfile.write(b"0\r\n\r\n")

    def _start(self, status: int, headers: Mapping[str, str]) -> None:
        self.send_response_only(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()

    def handle_expect_100(self) -> bool:
        super().handle_expect_100()
        self.wfile.flush()
        return True

    def log_message(self, format: str, *args: object) -> None:
        """Requests are recorded, not printed."""


class Server(ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 128

    def __init__(self, answer: Callable[[Request, Exchange], None]) -> None:
        super().__init__(("127.0.0.1", 0), Exchange)
        self.answer = answer
        self.errors: list[Exception] = []
        self.port: int = self.server_address[1]
        self._connections: set[socket.socket] = set()
        self._closing = False
        self._acceptor = threading.Thread(target=self._accept, daemon=True)
        self._acceptor.start()

    def _accept(self) -> None:
        # serve_forever() would notice a shutdown only at its next poll.
        while not self._closing:
            self.handle_request()

    def finish_request(self, request: socket.socket, client_address: object) -> None:  # type: ignore[override]
        self._connections.add(request)
        with suppress(ConnectionError):  # Clients hang up whenever a test stops them.
            Exchange(request, client_address, self)
        self._connections.discard(request)

    def close(self) -> None:
        self._closing = True
        socket.create_connection(("127.0.0.1", self.port)).close()
        self._acceptor.join()
        self.server_close()
        for connection in self._connections.copy():
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)
