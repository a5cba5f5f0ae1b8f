"""Reaching Redis: by a plain URL, over TLS, through Sentinel, or as a cluster's node."""

import re
from typing import NamedTuple, Self
from urllib.parse import unquote, urlsplit

from redis import Redis
from redis.backoff import ConstantBackoff
from redis.connection import URL_QUERY_ARGUMENT_PARSERS, parse_url
from redis.exceptions import ConnectionError, ReadOnlyError
from redis.retry import Retry

from cardfold.engine import Json
from service.store.pool import Pool, SentinelPool
from service.store.sentinel import Address, Sentinels

TIMEOUT = 4
URL_FORMS = (
    "Write it like redis://:password@host:6379/0, with the password percent-encoded, or as "
    "rediss://…, unix:///path, redis+sentinel://host:26379,host:26379/name or "
    "redis+cluster://host:6379,host:6379."
)

LOGIN_IN_QUERY = re.compile(r"[?&](?:sentinel_)?(?:username|password)=")


class ClusterUrl(NamedTuple):
    """redis[s]+cluster://[user:password@]host:port,host:port[?options]"""

    start: str
    seeds: list[Address]
    query: str

    @classmethod
    def read(cls, url: str) -> Self:
        found = re.fullmatch(r"(rediss?)\+cluster://([^/?]*@)?([^/?@]+)/?0?(\?.*)?", url)
        if not found or _has_stray_password(url):
            raise ValueError(URL_FORMS)
        hosts = [urlsplit(f"//{host.strip()}") for host in found[3].strip(", ").split(",")]
        seeds = [(host.hostname or "", host.port or 6379) for host in hosts]
        read = cls(f"{found[1]}://{found[2] or ''}", seeds, found[4] or "")
        parse_url(read.of(seeds[0]))
        return read

    def of(self, node: Address) -> str:
        host, port = node
        return f"{self.start}{f'[{host}]' if ':' in host else host}:{port}{self.query}"


def is_cluster(url: str) -> bool:
    return url.partition("://")[0].endswith("+cluster")


def connect(url: str, connections: int, patience: float = TIMEOUT) -> Redis:
    """A client on a bounded pool. Raises ValueError for a URL that can't be read."""
    options: Json = {
        "max_connections": connections,
        "timeout": TIMEOUT,
        "socket_timeout": patience,
        "socket_connect_timeout": min(patience, TIMEOUT / 2),
        "protocol": 2,
        # A script that stores a game or a run knows its own success; a counter may count twice.
        # READONLY means that the primary has moved, and a new connection may find it.
        "retry": Retry(ConstantBackoff(0.02), 1, (ConnectionError, ReadOnlyError)),
    }
    if _has_stray_password(url):
        raise ValueError(URL_FORMS)
    if "+sentinel://" in url:
        return Redis(connection_pool=_sentinel_pool(url, options))
    return Redis(connection_pool=Pool.from_url(url, **options))


def _sentinel_pool(url: str, options: Json) -> Pool:
    """From redis[s]+sentinel://[user:password@]host:port,host:port/name[/db][?options]."""
    parts = urlsplit(url)
    name, _, database = parts.path.strip("/").partition("/")
    if not name or parts.scheme not in ("redis+sentinel", "rediss+sentinel"):
        raise ValueError(URL_FORMS)
    hosts = (urlsplit(f"//{host}") for host in parts.netloc.rpartition("@")[2].split(","))
    query = parse_url(f"redis://?{parts.query}")
    login = {field: query.pop(f"sentinel_{field}", None) for field in ("username", "password")}
    is_tls = parts.scheme.startswith("rediss")
    plain = (name for name in URL_QUERY_ARGUMENT_PARSERS if not name.startswith("ssl"))
    known = {*plain, *(name for name in query if is_tls and name.startswith("ssl_"))}
    query = {name: query[name] for name in known & query.keys()} | ({"ssl": True} if is_tls else {})
    tls = {name: value for name, value in query.items() if name.startswith("ssl")}
    quick: Json = {
        "socket_timeout": 1,
        "socket_connect_timeout": 1,
        "retry": None,
        "protocol": 2,
    }
    clients = [Redis(h.hostname or "", h.port or 26379, **quick | login | tls) for h in hosts]
    sentinels = Sentinels(unquote(name), clients)
    primary = {
        "db": int(database or 0),
        "username": unquote(parts.username or "") or None,
        "password": unquote(parts.password or "") or None,
    }
    return SentinelPool(sentinels, **options | primary | query)


def _has_stray_password(url: str) -> bool:
    """With a `/`, `?` or `#` unencoded, its start would be read as a port, and shown in errors."""
    return bool(re.match(r"redis[\w+]*://.*[/?#].*@", LOGIN_IN_QUERY.split(url)[0]))


def without_secrets(url: str) -> str:
    scheme, separator, rest = LOGIN_IN_QUERY.split(url)[0].partition("://")
    return scheme + separator + rest.rpartition("@")[2].partition("?")[0]
