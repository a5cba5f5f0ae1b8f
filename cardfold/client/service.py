"""Requests that reach the service once, whatever is lost on the way."""

import random
import secrets
import socket
import ssl
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, suppress

import httpx
import msgspec

from cardfold import __version__
from cardfold.client.addresses import root_of
from cardfold.client.connections import Connections
from cardfold.client.refusals import refusal_from
from cardfold.engine import Json
from cardfold.engine.errors import InvalidInput, Problem
from cardfold.input.from_python import as_text

LONGEST_WAIT = 25  # seconds: proxies often give up at 30
FIRST_CONTACT = 2  # seconds to find a server in. After that, the address is taken to be wrong
PASSING = (429, 502, 503, 504)
NEEDS_API_KEY = ("/games", "/replays", "/simulations", "/analyses", "/contests")  # to POST

Parameter = str | float | None


def waits(seconds: float | None) -> Iterator[float]:
    """A wait of any length, as those that requests may ask for. There is at least one."""
    seconds = seconds or 0
    deadline = time.monotonic() + seconds
    yield min(seconds, LONGEST_WAIT)
    while (left := round(deadline - time.monotonic(), 3)) > 0:
        yield min(left, LONGEST_WAIT)


class Service:
    def __init__(
        self, url: str, api_key: str, operator_key: str, retry_seconds: float, timeout: float
    ) -> None:
        root = root_of(url)
        self.root = str(root.copy_with(userinfo=b""))
        self.login = (root.username, root.password) if root.userinfo else None
        self.keys = {("POST", path): api_key for path in NEEDS_API_KEY}
        self.keys["GET", "/feed"] = operator_key
        self.retry_seconds, self.timeout, self.has_answered = retry_seconds, timeout, False
        self.contest: str | None = None  # the only one that its player is there for
        self._connections = Connections(self.login)

    def get(self, path: str, token: str | None = None, **query: Parameter) -> Json:
        return self._json(self.send("GET", path, token, query))

    def post(self, path: str, body: object, token: str | None = None, **query: Parameter) -> Json:
        return self._json(self.send("POST", path, token, query, as_text(body)))

    def poll(
        self,
        path: str,
        token: str | None,
        wait: float,
        ready: Callable[[Json], bool],
        **query: Parameter,
    ) -> Json:
        """The first reply that is ready, or else the last of the wait."""
        for seconds in waits(wait):
            if ready(reply := self.get(path, token, wait=seconds, **query)):
                break
        return reply

    def pages(
        self, path: str, name: str, token: str | None = None, **query: Parameter
    ) -> Iterator[Json]:
        """The items of a list, from all its pages."""
        after = None
        while True:
            page = self.get(path, token, after=after, **query)
            yield from page[name]
            if not (after := page["next"]):
                return

    def delete(self, path: str, token: str | None) -> None:
        """What is gone already counts as deleted, since a lost try may have done it."""
        try:
            self.send("DELETE", path, token, {})
        except Problem as problem:
            if problem.code != "not_found":
                raise

    def lines(self, path: str, token: str | None, **query: Parameter) -> Iterator[bytes]:
        """A stream's whole lines as they come, until it ends, breaks or falls silent."""
        reply, rest = self.send("GET", path, token, query, streamed=True), b""
        with closing(reply), suppress(httpx.TransportError):
            for data in reply.iter_bytes():
                *lines, rest = (rest + data).split(b"\n")
                yield from lines

    def send(
        self,
        method: str,
        path: str,
        token: str | None,
        query: Mapping[str, Parameter],
        body: str | None = None,
        accept: str = "application/json",
        streamed: bool = False,
    ) -> httpx.Response:
        """A reply of success. Every try has the same idempotency key."""
        silence = LONGEST_WAIT if streamed else max(0, float(query.get("wait") or 0))
        connect = self.timeout if self.has_answered else min(self.timeout, FIRST_CONTACT)
        timeout = httpx.Timeout(self.timeout + silence, connect=connect)
        request = httpx.Request(
            method,
            f"{self.root}/v1{path}",
            params={name: value for name, value in query.items() if value is not None},
            content=body,
            headers=self._headers(method, path, token) | {b"Accept": accept.encode()},
            extensions={"timeout": timeout.as_dict()},
        )
        failing_since, backoff = None, 0.025
        while True:
            try:
                return self._try(request, streamed)
            except _MayPass as failure:
                now, backoff = time.monotonic(), min(2, 2 * backoff)
                pause = max(failure.retry_after, backoff * random.SystemRandom().uniform(0.5, 1))
                failing_since = failing_since or now
                if now + pause > failing_since + self._patience():
                    raise failure.error from failure.__cause__
            time.sleep(pause)

    def _patience(self) -> float:
        return self.retry_seconds if self.has_answered else min(self.retry_seconds, FIRST_CONTACT)

    def _try(self, request: httpx.Request, streamed: bool) -> httpx.Response:
        try:
            reply = self._connections.send(request, streamed)
            self.has_answered = True
            if reply.is_success:
                return reply
            reply.read()
        except httpx.RequestError as cause:
            error = ConnectionError(f"{self.root}: {cause}")
            raise (_MayPass(error) if self._may_pass(cause) else error) from cause
        asked = reply.headers.get("Retry-After", "")
        retry_after = int(asked) if asked.isdecimal() else 0
        refusal = self._refusal(reply, retry_after)
        raise _MayPass(refusal, retry_after) if reply.status_code in PASSING else refusal

    def _may_pass(self, error: BaseException) -> bool:
        if isinstance(error, httpx.ProxyError):  # whose text begins with the proxy's status
            return str(error).startswith(tuple(map(str, PASSING)))
        if isinstance(error, httpx.ConnectTimeout | socket.gaierror):
            return self.has_answered
        if isinstance(error, ssl.SSLError):
            return isinstance(error, ssl.SSLEOFError | ssl.SSLSyscallError | ssl.SSLZeroReturnError)
        if isinstance(error, httpx.LocalProtocolError | httpx.DecodingError):
            return False
        cause = None if isinstance(error, OSError) else error.__cause__ or error.__context__
        return cause is None or self._may_pass(cause)

    def _headers(self, method: str, path: str, token: str | None) -> dict[bytes, bytes]:
        headers = {b"User-Agent": f"cardfold/{__version__}".encode(), b"Accept-Encoding": b"gzip"}
        if self.contest:
            headers[b"Cardfold-Contest"] = self.contest.encode()
        if method == "POST":
            headers[b"Content-Type"] = b"application/json"
            headers[b"Idempotency-Key"] = secrets.token_hex(16).encode()
        if key := self.keys.get((method, path), "").strip():
            headers[b"X-API-Key"] = _header_value(key, "An API key")
        if token is not None:  # a login for the proxy in front takes the usual header
            name = b"X-Authorization" if self.login else b"Authorization"
            headers[name] = (b"Bearer " + _header_value(token.strip(), "A token")).strip()
        return headers

    def _refusal(self, reply: httpx.Response, retry_after: int) -> Exception:
        with suppress(ValueError, KeyError, TypeError):
            if reply.headers["Content-Type"].startswith("application/problem+json"):
                return refusal_from(reply.json(), retry_after)
        said = f"{self.root} answers {reply.status_code} {reply.reason_phrase}"
        if reply.has_redirect_location:
            place = reply.headers["Location"]
            return ConnectionError(f"{said}, and points to {place}. Use the address there.")
        return ConnectionError(f"{said}, which is no reply of cardfold's.")

    def _json(self, reply: httpx.Response) -> Json:
        with suppress(ValueError, msgspec.DecodeError):
            return msgspec.json.decode(reply.content, type=Json)
        raise ConnectionError(f"{self.root} answers, but not with cardfold's JSON.")


class _MayPass(Exception):
    """A failure that is worth another try."""

    def __init__(self, error: Exception, retry_after: int = 0) -> None:
        self.error, self.retry_after = error, retry_after


def _header_value(secret: str, what: str) -> bytes:
    """As UTF-8, which is how curl sends it."""
    if not secret.isprintable():
        raise InvalidInput(f"{what} has no line breaks or other control characters.")
    return secret.encode()
