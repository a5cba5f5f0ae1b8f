"""Connections that are kept open, for any number of threads.

Each request borrows an httpx client. One shared pool would go through all its connections at
every request, and with a hundred seats waiting that takes longer than the server does.
"""

import os
import ssl
import weakref
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

import httpx

Login = tuple[str, str] | None


class Connections:
    def __init__(self, login: Login) -> None:
        self._login = login
        self._idle = defaultdict[int, list[httpx.Client]](list)  # a fork must not use its parent's
        weakref.finalize(self, _close, self._idle.values())

    def __reduce__(self) -> tuple[type, tuple[Login]]:
        return Connections, (self._login,)

    def send(self, request: httpx.Request, streamed: bool) -> httpx.Response:
        idle = self._idle[os.getpid()]
        try:
            client = idle.pop()
        except IndexError:
            limits = httpx.Limits(keepalive_expiry=60)
            client = httpx.Client(auth=self._login, verify=self._authorities, limits=limits)
        try:
            return client.send(request, stream=streamed)
        finally:
            idle.append(client)

    @cached_property
    def _authorities(self) -> ssl.SSLContext:
        """The system's, or those of SSL_CERT_FILE."""
        return ssl.create_default_context()


def _close(idle: Iterable[list[httpx.Client]]) -> None:
    for clients in idle:
        for client in clients:
            client.close()
