"""Requests that reach the service once, whatever is lost on the way."""

import json
import os
import random
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from itertools import count
from typing import Any
from urllib.parse import quote, urlencode
from urllib.request import getproxies, proxy_bypass

import msgspec
import urllib3
from urllib3 import BaseHTTPResponse, exceptions

from cardfold import __version__
from cardfold.client.refusals import refusal_from
from cardfold.engine import Json
from cardfold.engine.errors import InvalidInput, Problem
from cardfold.input.from_python import as_text

LONGEST_WAIT = 25  # seconds: proxies often give up at 30
FIRST_CONTACT = 2  # seconds to find a server in. After that, the address is taken to be wrong
CONNECTIONS = 32  # that are kept alive
PASSING = (429, 502, 503, 504)
UNREACHED = (exceptions.ConnectTimeoutError, exceptions.ProxyError, exceptions.SSLError)


def root_of(typed: str) -> str:
    """A service's address as people type or paste it, without `/v1`."""
    text = str(typed).strip()
    with suppress(exceptions.LocationParseError):
        url = urllib3.util.parse_url(text if "://" in text else f"http://{text}")
        if url.scheme in ("http", "https") and url.host:
            path = (url.path or "").rstrip("/").removesuffix("/v1").rstrip("/")
            return f"{url.scheme}://{url.netloc}{path}"
    raise InvalidInput(f"A service's address is like http://127.0.0.1:8000, not {typed!r}.")


def path_of(collection: str, item_id: str) -> str:
    text = str(item_id).strip()
    if text in ("", ".", ".."):  # which would lead to another route
        raise InvalidInput(f"{item_id!r} is the id of none of the {collection}.")
    return f"/{collection}/{quote(text, safe='')}"


def waits(seconds: float | None) -> Iterator[float]:
    """A wait of any length, as those that requests may ask for. There is at least one."""
    seconds = seconds or 0
    deadline = time.monotonic() + seconds
    yield min(seconds, LONGEST_WAIT)
    while (left := round(deadline - time.monotonic(), 3)) > 0:
        yield min(left, LONGEST_WAIT)


@cache
def _pool(proxy: str | None, process: int) -> urllib3.PoolManager:
    """One for each process, as a fork must not share its parent's connections."""
    if proxy is None:
        return urllib3.PoolManager(maxsize=CONNECTIONS)
    url = urllib3.util.parse_url(proxy if "://" in proxy else f"http://{proxy}")
    login = urllib3.make_headers(proxy_basic_auth=url.auth)
    return urllib3.ProxyManager(url.url, proxy_headers=login, maxsize=CONNECTIONS)


def _proxy_for(root: str) -> str | None:
    url = urllib3.util.parse_url(root)
    return None if proxy_bypass(url.netloc or "") else getproxies().get(url.scheme or "")


class Transport:
    def __init__(self, url: str, api_key: str, retry_seconds: float, timeout: float) -> None:
        self.root, self.api_key = root_of(url), api_key.strip()
        self.retry_seconds, self.timeout = retry_seconds, timeout
        self.proxy, self.has_answered = _proxy_for(self.root), False

    def get(self, path: str, token: str | None = None, **query: Any) -> Json:
        return self._json(self.send("GET", path, token, query))

    def post(self, path: str, body: object, token: str | None = None, **query: Any) -> Json:
        return self._json(self.send("POST", path, token, query, as_text(body)))

    def poll(
        self, path: str, token: str | None, wait: float, ready: Callable[[Json], bool], **query: Any
    ) -> Json:
        """The first reply that is ready, or else the last of the wait."""
        for seconds in waits(wait):
            if ready(reply := self.get(path, token, wait=seconds, **query)):
                break
        return reply

    def delete(self, path: str, token: str | None) -> None:
        """What is gone already counts as deleted, since a lost try may have done it."""
        try:
            self.send("DELETE", path, token, {})
        except Problem as problem:
            if problem.code != "not_found":
                raise

    def lines(self, path: str, token: str | None, **query: Any) -> Iterator[bytes]:
        """A stream's whole lines as they come, until it ends, breaks or falls silent."""
        reply, rest = self.send("GET", path, token, query, streamed=True), b""
        try:
            with suppress(exceptions.HTTPError):
                while data := reply.read1(1 << 16):
                    *lines, rest = (rest + data).split(b"\n")
                    yield from lines
        finally:
            reply.close()
            reply.release_conn()

    def send(
        self,
        method: str,
        path: str,
        token: str | None,
        query: Json,
        body: str | None = None,
        accept: str = "application/json",
        streamed: bool = False,
    ) -> BaseHTTPResponse:
        """A reply of success. Every try has the same idempotency key."""
        given = urlencode({name: value for name, value in query.items() if value is not None})
        url = f"{self.root}/v1{path}{'?' if given else ''}{given}"
        headers = self._headers(token, is_post=body is not None) | {"Accept": accept}
        silence = self.timeout + (LONGEST_WAIT if streamed else max(0, query.get("wait", 0)))
        patience = _Patience()
        while True:
            try:
                reply = _pool(self.proxy, os.getpid()).request(
                    method,
                    url,
                    body=body,
                    headers=headers,
                    timeout=urllib3.Timeout(connect=self.timeout, read=silence),
                    retries=False,
                    redirect=False,
                    preload_content=not streamed,
                )
                self.has_answered = True
                if reply.status < 300:
                    return reply
                failure = self._failure(reply)
            except exceptions.HTTPError as error:
                is_astray = isinstance(error, UNREACHED) and not self.has_answered
                seconds = min(self.retry_seconds, FIRST_CONTACT) if is_astray else None
                if not patience.pause(seconds or self.retry_seconds):
                    raise ConnectionError(f"{self.root}: {error.__cause__ or error}") from error
            else:
                asked = _retry_after(reply)
                if reply.status not in PASSING or not patience.pause(self.retry_seconds, asked):
                    raise failure

    def _headers(self, token: str | None, is_post: bool) -> dict[str, str]:
        headers = {"User-Agent": f"cardfold/{__version__}"}
        if is_post:
            headers["Content-Type"] = "application/json"
            headers["Idempotency-Key"] = secrets.token_hex(16)
        if self.api_key:
            headers["X-API-Key"] = _header_value(self.api_key, "An API key")
        if token is not None:
            headers["Authorization"] = f"Bearer {_header_value(token.strip(), 'A token')}"
        return headers

    def _failure(self, reply: BaseHTTPResponse) -> Exception:
        with suppress(ValueError, KeyError, TypeError):
            if reply.headers["Content-Type"].startswith("application/problem+json"):
                return refusal_from(json.loads(reply.data), _retry_after(reply))
        reply.drain_conn()
        said = f"{self.root} answers {reply.status} {reply.reason}"
        if location := reply.get_redirect_location():
            return ConnectionError(f"{said}, and points to {location}. Use the address there.")
        return ConnectionError(f"{said}, which is no reply of cardfold's.")

    def _json(self, reply: BaseHTTPResponse) -> Json:
        with suppress(ValueError, msgspec.DecodeError):
            return msgspec.json.decode(reply.data, type=Json)
        raise ConnectionError(f"{self.root} answers, but not with cardfold's JSON.")


class _Patience:
    """The pauses between the tries of one request."""

    def __init__(self) -> None:
        self.failures, self.failing_since = count(), 0.0

    def pause(self, limit: float, asked: float | None = None) -> bool:
        """Sleep and say so, unless the next try would come `limit` s after the first failure."""
        failures, now = next(self.failures), time.monotonic()
        self.failing_since = self.failing_since if failures else now
        backoff = min(2, 0.05 * 2 ** min(failures, 6)) * random.SystemRandom().uniform(0.5, 1)
        seconds = max(asked or 0, backoff)
        if now + seconds > self.failing_since + limit:
            return False
        time.sleep(seconds)
        return True


def _retry_after(reply: BaseHTTPResponse) -> float | None:
    with suppress(exceptions.InvalidHeader):
        return urllib3.Retry().get_retry_after(reply)
    return None


def _header_value(secret: str, what: str) -> str:
    """As UTF-8, which is how curl sends it."""
    if not secret.isprintable():
        raise InvalidInput(f"{what} has no line breaks or other control characters.")
    return secret.encode().decode("latin-1")
