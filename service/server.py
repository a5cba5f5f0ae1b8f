"""The web server: gunicorn, with gevent so that an open stream costs next to nothing."""

import gc
import json
import logging
import socket
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from math import inf
from typing import Any

import gevent
from gevent.pool import Pool
from gevent.select import select
from gunicorn.app.base import BaseApplication
from gunicorn.glogging import Logger
from gunicorn.http.errors import ParseException
from gunicorn.util import close_graceful
from gunicorn.workers.ggevent import GeventWorker

from cardfold.children import allow_open_files
from cardfold.engine.errors import Problem
from schemas.problems import KINDS, report_of

PATIENCE_SECONDS = 15  # for a client to send a first head or a body, or to go on reading
SLOWEST_RATE = 1024  # bytes a second: each so many of a body earn a second more
IDLE_SECONDS = 1  # without a request, after which a connection gives way to a newcomer
BACKLOG_SECONDS = 0.2  # that a full process leaves a newcomer to others that have room
REFUSALS_AT_ONCE = 100
OTHER_FILES = REFUSALS_AT_ONCE + 100  # open beside the clients' connections
log = logging.getLogger(__name__)


class TimedReader:
    """Bounds the time for a whole body, where a socket's timeout starts anew with each byte."""

    def __init__(self, reader: Any) -> None:
        self.reader, self.seconds = reader, float(PATIENCE_SECONDS)

    def read(self, size: int) -> bytes:
        began = time.monotonic()
        with gevent.Timeout(self.seconds, TimeoutError):
            data: bytes = self.reader.read(min(size, 4 * SLOWEST_RATE))
        left = self.seconds - (time.monotonic() - began) + len(data) / SLOWEST_RATE
        self.seconds = max(0, min(left, PATIENCE_SECONDS))
        return data


class Corked:
    """A client's socket that sends a reply's head with the start of its body, as one packet.

    Moves over HTTP are 9% slower without it.
    """

    def __init__(self, client: Any) -> None:
        self.client, self.head = client, b""

    def sendall(self, data: bytes) -> None:
        if not self.head and data.startswith(b"HTTP/1.") and b"Content-Length" in data:
            self.head = data
        else:
            head, self.head = self.head, b""
            self.client.sendall(head + data)

    def flush(self) -> None:
        if self.head:
            self.sendall(b"")

    def __getattr__(self, name: str) -> Any:
        self.flush()
        return getattr(self.client, name)


class Worker(GeventWorker):  # type: ignore[misc]
    def init_process(self) -> None:
        self.clients: dict[Any, float] = {}  # how long each may take over its next request's head
        self.idle: dict[Any, float] = {}  # since when each awaits a request, the longest first
        super().init_process()

    def run(self) -> None:
        gc.freeze()  # the app is loaded, and stays: the collector need not go through it again
        gc.set_threshold(20_000)
        gevent.spawn(self._watch_backlog)
        super().run()

    def handle(self, listener: Any, client: Any, address: Any) -> None:
        self.clients[gevent.getcurrent()] = PATIENCE_SECONDS
        try:
            super().handle(listener, client, address)
        finally:
            del self.clients[gevent.getcurrent()]

    def _watch_backlog(self) -> None:
        """At its limit gunicorn stops accepting, and newcomers would wait without a word."""
        (listener,), refusals = self.sockets, Pool(REFUSALS_AT_ONCE)
        while self.alive:
            gevent.sleep(BACKLOG_SECONDS)
            with suppress(OSError):  # the newcomer has gone, or we are stopping
                while self._is_full() and select([listener], [], [], 0)[0]:
                    if not self._drop_an_idle_client():
                        with gevent.Timeout(0.01, False):  # another process may have been first
                            refusals.spawn(_refuse, listener.accept()[0])
                        refusals.wait_available()

    def _is_full(self) -> bool:
        return bool(self.alive and len(self.clients) >= self.worker_connections)

    def _drop_an_idle_client(self) -> bool:
        for connection, since in self.idle.items():
            if time.monotonic() - since < IDLE_SECONDS:
                break
            connection.kill()
            gevent.sleep(0.002)  # for the newcomer to be accepted
            return True
        return False

    @contextmanager
    def timeout_ctx(self) -> Iterator[None]:
        connection = gevent.getcurrent()
        self.idle[connection] = time.monotonic()
        seconds, self.clients[connection] = self.clients[connection], self.cfg.keepalive
        try:
            with (
                suppress(gevent.GreenletExit),
                gevent.Timeout(seconds if self.alive else 0.5, False),
            ):
                yield
        finally:
            del self.idle[connection]

    def handle_request(self, listener: Any, request: Any, client: Any, address: Any) -> None:
        client.settimeout(PATIENCE_SECONDS)
        reader, corked = request.body.reader, Corked(client)
        if getattr(reader, "length", inf) > request.unreader.buf.tell():  # more is yet to arrive
            request.body.reader = TimedReader(reader)
        try:
            try:
                super().handle_request(listener, request, corked, address)
            finally:
                corked.flush()
        except TimeoutError:
            raise StopIteration from None  # gunicorn's word for closing the connection
        client.settimeout(None)

    def handle_exit(self, signal: int, frame: Any) -> None:
        """Requests under way finish. Nothing that merely waits may hold up the stop."""
        super().handle_exit(signal, frame)
        gevent.spawn(self._let_go)

    def _let_go(self) -> None:
        gevent.sleep(0.1)  # a request that has just arrived gets read first
        gevent.killall(list(self.idle), block=False)
        if app := getattr(self, "wsgi", None):
            for callback in app.extensions.get("on_stop", ()):
                callback()

    def handle_error(self, request: Any, client: Any, address: Any, error: BaseException) -> None:
        """gunicorn would reply in HTML, and log the request's line, which can hold a token."""
        if not isinstance(error, Exception):
            return
        if isinstance(error, ParseException):
            problem = Problem("malformed_request", f"This is not valid HTTP: {error}"[:200])
        else:
            log.error("A connection failed", exc_info=error)
            problem = Problem("internal_error", "This is our fault.")
        _send(client, problem)


def _refuse(client: Any) -> None:
    _send(client, Problem("overloaded", "This server has all the connections that it can take."))
    with closing(client), gevent.Timeout(1, False):
        close_graceful(client)  # closing on an unread request would reset, and lose the reply


def _send(client: Any, problem: Problem) -> None:
    body, (status, title) = json.dumps(report_of(problem)), KINDS[problem.code]
    retry = f"Retry-After: {problem.retry_after}\r\n" if status == 503 else ""
    with suppress(OSError):
        client.sendall(
            f"HTTP/1.1 {status} {title}\r\nConnection: close\r\n{retry}"
            f"Content-Type: application/problem+json\r\nContent-Length: {len(body)}\r\n\r\n"
            f"{body}".encode()
        )


class SharedLogger(Logger):  # type: ignore[misc]
    """Hands gunicorn's warnings to the process's own log."""

    def setup(self, cfg: Any) -> None:
        self.loglevel = logging.WARNING
        self.error_log.setLevel(self.loglevel)
        self.error_log.propagate = True

    def access(self, *request: object) -> None:
        """The app logs each request itself."""


class Server(BaseApplication):  # type: ignore[misc]
    def __init__(
        self, make_app: Callable[[], Any], listener: socket.socket, workers: int, connections: int
    ) -> None:
        self.load = make_app
        self.options = {
            "bind": f"fd://{listener.detach()}",
            "workers": workers,
            "worker_class": f"{__name__}.Worker",
            "worker_connections": _make_room_for(connections),
            "logger_class": f"{__name__}.SharedLogger",
            "keepalive": 75,
            "graceful_timeout": 10,
            "control_socket_disable": True,
        }
        super().__init__()

    def load_config(self) -> None:
        for name, value in self.options.items():
            self.cfg.set(name, value)


def _make_room_for(connections: int) -> int:
    """Raise the limit on open files, and say how many connections it then allows."""
    wanted = connections + OTHER_FILES
    if (possible := allow_open_files(wanted)) < wanted:
        connections = min(connections, max(possible - OTHER_FILES, possible // 4))
        log.warning("`ulimit -n` allows each web process only %d connections", connections)
    return connections
