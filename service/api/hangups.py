"""Noticing that a client has gone while its request waits."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from socket import MSG_PEEK, socket

import gevent
from gevent.socket import wait_read

from service.api.call import Call


@contextmanager
def on_hangup(call: Call, callback: Callable[[], None]) -> Iterator[None]:
    client = call.request.environ.get("gunicorn.socket")
    watchers = [gevent.spawn(_watch, client, callback)] if client else []
    try:
        yield
    finally:
        for watcher in watchers:
            watcher.kill(block=False)


def _watch(client: socket, callback: Callable[[], None]) -> None:
    with suppress(OSError):
        wait_read(client.fileno())
        if client.recv(1, MSG_PEEK):  # its next request
            return
    callback()
