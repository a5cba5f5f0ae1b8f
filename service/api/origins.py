"""Which pages may call the API from a browser."""

import re
from collections.abc import Sequence

from flask import Flask, Request
from flask_cors import CORS

from cardfold.engine.errors import Problem
from service.api.proxies import is_proxied

PORT = re.compile(r":\d+$")
EXPOSED = ["Location", "Retry-After", "X-Request-Id"]


def allow(app: Flask, origins: Sequence[str]) -> None:
    if origins:
        CORS(app, origins=list(origins), expose_headers=EXPOSED, max_age=3600, always_send=False)


def refuse_strangers(request: Request, origins: Sequence[str]) -> None:
    """A form on any site can POST without asking first, as no Content-Type is demanded."""
    origin = request.environ.get("HTTP_ORIGIN")
    if origin is None or request.method not in ("POST", "DELETE"):
        return
    if not (origin.lower() in origins or "*" in origins or _is_own(request, origin.lower())):
        raise Problem(
            "forbidden",
            "This page's origin is neither the request's Host, which a proxy must pass on, "
            "nor in CARDFOLD_CORS_ORIGINS.",
        )


def _is_own(request: Request, origin: str) -> bool:
    """A stranger's page cannot make a browser send any of these headers unasked."""
    site = request.headers.get("Sec-Fetch-Site")  # only sent over HTTPS, or to localhost
    forwarded = request.headers.get("X-Forwarded-Host", "").partition(",")[0].strip()
    host, own = origin.partition("://")[2], {request.host.lower(), forwarded.lower()} - {""}
    if site == "same-origin" or host in own:
        return True
    # nginx's $host, which Debian's proxy_params sends, has lost its port.
    port_is_lost = is_proxied(request.environ) and not site and not PORT.search(forwarded)
    return port_is_lost and PORT.sub("", host) in own
