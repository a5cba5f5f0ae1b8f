"""What a proxy's headers say of a request: who sent it, and under which path."""

import logging
import re
from collections.abc import Iterable
from functools import cache
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Request

HEADERS = frozenset(
    f"HTTP_{name}"
    for name in (
        "FORWARDED",
        "VIA",
        "X_FORWARDED_FOR",
        "X_FORWARDED_HOST",
        "X_FORWARDED_PREFIX",
        "X_FORWARDED_PROTO",
        "X_REAL_IP",
    )
)
WITH_PORT = re.compile(r"\[(.*)\](?::\d+)?|([\d.]+):\d+")
PREFIX = re.compile(r"(/[\w~-][\w.~-]*)+", re.ASCII)  # a path, which can lead to no other site
log = logging.getLogger(__name__)


class Forwarded:
    """WSGI middleware. Takes the client's address and the sub-path from the trusted proxies."""

    def __init__(self, app: WSGIApplication, trusted: int) -> None:
        self.app, self.trusted = app, trusted

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if is_proxied(environ):
            self._read(environ)
        return self.app(environ, start_response)

    def _read(self, environ: WSGIEnvironment) -> None:
        if self.trusted and (hops := environ.get("HTTP_X_FORWARDED_FOR")):
            # Each proxy appends its peer. Whatever stands before those is the client's own word.
            environ["REMOTE_ADDR"] = _without_port(hops.split(",")[-self.trusted :][0].strip(' "'))
        else:
            environ["cardfold.client_is_hidden"] = True
            _warn_once()
        prefix = environ.get("HTTP_X_FORWARDED_PREFIX", "").rstrip("/")
        if self.trusted and PREFIX.fullmatch(prefix):
            environ["SCRIPT_NAME"] = prefix


def is_proxied(environ: WSGIEnvironment) -> bool:
    # Told nothing else, nginx adds no header, but asks to close a connection of HTTP/1.0.
    return not HEADERS.isdisjoint(environ) or (
        environ["SERVER_PROTOCOL"] == "HTTP/1.0" and environ.get("HTTP_CONNECTION") == "close"
    )


def hides_client(request: Request) -> bool:
    """Whether `remote_addr` is only a proxy's, so that loopback says nothing of the client."""
    return "cardfold.client_is_hidden" in request.environ


def _without_port(hop: str) -> str:
    found = WITH_PORT.fullmatch(hop)
    return (found[1] or found[2] or "") if found else hop


@cache
def _warn_once() -> None:
    log.warning(
        "A request came through a proxy, whose clients all share one rate limit. "
        "Have it send X-Forwarded-For, and set CARDFOLD_TRUSTED_PROXIES."
    )
