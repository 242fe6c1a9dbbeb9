"""An HTTP/1.1 server on loopback that logs what it is asked, and misbehaves on request."""

import contextlib
import json
import socket
import ssl
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Literal

PIECE = 64 * 1024
LONGEST_CATCH_UP = 0.01  # seconds: an idle line earns no burst beyond this


@dataclass
class Request:
    method: str
    target: str
    headers: Message
    body: bytes
    client_port: int

    @property
    def path(self) -> str:
        return self.target.partition("?")[0]

    @property
    def json(self) -> Any:
        return json.loads(self.body or b"{}")


@dataclass
class Reply:
    status: int = 200
    body: bytes | memoryview = b""
    headers: list[tuple[str, str]] = field(default_factory=list)


class Host:
    """Subclasses define answer(). The public attributes may be changed at any time."""

    def __init__(self, tls: ssl.SSLContext | None = None) -> None:
        self.requests: list[Request] = []
        self.bytes_sent = 0
        # Sees each request first, and may answer in the host's place.
        self.intercept: Callable[[Request], Reply | None] = lambda request: None
        self.framing: Literal["length", "chunked", "close"] = "length"
        self.rate: float | None = None  # bytes a second, over all connections
        self.drop_after: int | None = None  # bytes of each body
        self.stall_after: int | None = None  # bytes of each body

        self._lock = threading.Lock()
        self._line_free_at = 0.0
        self._closed = threading.Event()
        self._server = _Server(self, tls)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.005,), daemon=True).start()

    def answer(self, request: Request) -> Reply:
        return Reply(404)

    def fail(self, reply: Reply, times: int = 1, after: int = 0) -> None:
        """Lets `after` more requests through, and gives `reply` to the next `times`."""
        first = len(self.requests) + after + 1
        failing = range(first, first + times)
        self.intercept = lambda request: reply if len(self.requests) in failing else None

    def forget(self) -> None:
        self.requests.clear()
        self.bytes_sent = 0

    def close(self) -> None:
        self._closed.set()
        self._server.shutdown()
        self._server.server_close()

    def send_body(self, body: memoryview, write: Callable[[memoryview], object]) -> bool:
        """False if the body was cut short."""
        drop, stall = self.drop_after, self.stall_after
        end = min(limit for limit in (len(body), drop, stall) if limit is not None)
        for start in range(0, end, PIECE):
            piece = body[start : min(start + PIECE, end)]
            self._account(len(piece))
            write(piece)
        if end == stall and end < len(body):
            self._closed.wait()
        return end == len(body)

    def _account(self, size: int) -> None:
        now = time.monotonic()
        with self._lock:
            self.bytes_sent += size
            busy_for = size / self.rate if self.rate else 0
            self._line_free_at = max(self._line_free_at, now - LONGEST_CATCH_UP) + busy_for
            wait = self._line_free_at - now
        if wait > 0:
            time.sleep(wait)


class _Server(ThreadingHTTPServer):
    def __init__(self, host: Host, tls: ssl.SSLContext | None) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.host = host
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)


class _Handler(BaseHTTPRequestHandler):
    server: _Server
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def setup(self) -> None:
        super().setup()
        # Otherwise the kernel takes megabytes that were never sent, and bytes_sent counts them.
        self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4 * PIECE)

    def handle(self) -> None:
        with contextlib.suppress(ConnectionError, ssl.SSLError):  # clients may hang up
            super().handle()

    def log_message(self, format: str, *args: Any) -> None:
        pass

    def serve(self) -> None:
        host = self.server.host
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(self.command, self.path, self.headers, body, self.client_address[1])
        host.requests.append(request)
        reply = host.intercept(request) or host.answer(request)
        framing = host.framing
        self.send_head(reply, framing)
        write = self.write_chunk if framing == "chunked" else self.wfile.write
        if not host.send_body(memoryview(reply.body), write):
            self.close_connection = True
        elif framing == "chunked":
            self.write_chunk(memoryview(b""))

    do_GET = do_POST = do_CONNECT = serve

    def send_head(self, reply: Reply, framing: str) -> None:
        framing_header = {
            "length": ("Content-Length", str(len(reply.body))),
            "chunked": ("Transfer-Encoding", "chunked"),
            "close": ("Connection", "close"),
        }[framing]
        self.send_response(reply.status)
        for name, value in [*reply.headers, framing_header]:
            self.send_header(name, value)
        self.end_headers()

    def write_chunk(self, piece: memoryview) -> None:
        self.wfile.write(b"%x\r\n%b\r\n" % (len(piece), bytes(piece)))
