"""An HTTP proxy in front of a service, which loses replies or answers in its place."""

from contextlib import suppress
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread
from time import monotonic
from typing import NamedTuple

LOSE, CUT, STALL = "lose", "cut", "stall"
HOP_BY_HOP = ("Connection", "Transfer-Encoding")


class Seen(NamedTuple):
    method: str
    path: str
    headers: dict
    port: int  # the client's
    at: float


class Flaky(ThreadingHTTPServer):
    """`fate(request)` gives None, or a reply to send instead, as (status, headers), or else what
    becomes of the service's: LOSE drops it, CUT ends it early, and STALL keeps it for good."""

    request_queue_size = 128

    def __init__(self, upstream, fate=lambda request: None, prefix="", tls=None):
        super().__init__(("127.0.0.1", 0), Relay)
        self.upstream, self.fate, self.prefix = upstream.removeprefix("http://"), fate, prefix
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}{prefix}"
        self.seen, self.closed = [], Event()
        Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *_):
        self.closed.set()
        self.shutdown()
        self.server_close()


class Relay(BaseHTTPRequestHandler):
    protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

    def relay(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        path = self.path.removeprefix(self.server.prefix)
        seen = Seen(self.command, path, dict(self.headers), self.client_address[1], monotonic())
        self.server.seen.append(seen)
        fate = self.server.fate(seen) if self.path.startswith(self.server.prefix) else (404, {})
        if isinstance(fate, tuple):
            return self.head(fate[0], fate[1] | {"Content-Length": "0"})
        upstream = HTTPConnection(self.server.upstream)
        upstream.request(self.command, path, body, seen.headers)
        with suppress(OSError), upstream.getresponse() as reply:
            self.pass_on(reply, fate)
        return upstream.close()

    do_GET = do_POST = do_DELETE = relay

    def pass_on(self, reply, fate):
        self.close_connection = bool(fate) or reply.chunked
        if fate == STALL:
            self.server.closed.wait()
        elif fate != LOSE:
            self.head(reply.status, {n: v for n, v in reply.getheaders() if n not in HOP_BY_HOP})
            room = 700 if reply.chunked else reply.length // 2
            while data := reply.read1():
                self.wfile.write(data[:room] if fate else data)
                if fate and (room := room - len(data)) <= 0:
                    break

    def head(self, status, headers):
        self.send_response_only(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
