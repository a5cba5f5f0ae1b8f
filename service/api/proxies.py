"""Who a request comes from, though a proxy may stand between."""

import logging
import re
from functools import cache
from ipaddress import IPv6Address, ip_address, ip_network
from wsgiref.types import WSGIEnvironment

HEADERS = "FORWARDED VIA X_FORWARDED_FOR X_FORWARDED_HOST X_FORWARDED_PREFIX X_FORWARDED_PROTO"
OF_PROXIES = frozenset(f"HTTP_{name}" for name in [*HEADERS.split(), "X_REAL_IP"])
WITH_PORT = re.compile(r"\[(.*)\](?::\d+)?|([\d.]+):\d+")
log = logging.getLogger(__name__)


def is_proxied(environ: WSGIEnvironment) -> bool:
    # Told nothing else, nginx adds no header, but asks to close a connection of HTTP/1.0.
    return not OF_PROXIES.isdisjoint(environ) or (
        environ["SERVER_PROTOCOL"] == "HTTP/1.0" and environ.get("HTTP_CONNECTION") == "close"
    )


def client_of(environ: WSGIEnvironment, trusted: int) -> tuple[str, bool]:
    """Its network, and whether it is known to be on this machine."""
    try:
        address = ip_address(WITH_PORT.sub(r"\1\2", environ.get("REMOTE_ADDR", "")))
    except ValueError:
        return "unknown", False
    if isinstance(address, IPv6Address):
        address = address.ipv4_mapped or address
    # One IPv6 client has a whole /64 to pick addresses from.
    network = ip_network((int(address), 64), strict=False) if int(address) >> 32 else address
    hops = len(re.findall("[^,]+", environ.get("HTTP_X_FORWARDED_FOR", "")))
    if is_hidden := is_proxied(environ) and not 0 < trusted <= hops:
        _warn_once()
    return str(network), address.is_loopback and not is_hidden


@cache
def _warn_once() -> None:
    log.warning(
        "A request came through a proxy, whose clients all share one rate limit. "
        "Have it send X-Forwarded-For, and set CARDFOLD_TRUSTED_PROXIES."
    )
