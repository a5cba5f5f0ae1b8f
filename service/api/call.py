"""Reading one request: its body, its query, and who sent it."""

from dataclasses import dataclass
from functools import cache
from threading import BoundedSemaphore
from typing import Generic

from flask import Request
from msgspec import UNSET
from typing_extensions import TypeVar
from werkzeug.exceptions import BadRequest, HTTPException, RequestEntityTooLarge

from cardfold.engine import Value
from cardfold.engine.errors import Problem
from schemas.limits import BODY_DEPTH
from schemas.queries import StreamQuery
from schemas.typed import V, read_as
from service.api.observer import Observer
from service.api.tokens import Idempotency, hash_token, idempotency_of
from service.settings import Settings
from service.storage import Store

Q = TypeVar("Q", bound=Value, default=Value, covariant=True)


@dataclass(frozen=True)
class Context:
    """What all the requests of a process share."""

    settings: Settings
    store: Store
    observer: Observer
    long_replays: BoundedSemaphore


class Call(Generic[Q]):
    """A route is handed one. It asks for each part in the order in which refusals rank."""

    def __init__(self, request: Request, context: Context, query: type[Q]) -> None:
        self.request, self.context, self._query = request, context, query
        self.store, self.settings = context.store, context.settings
        self._json: object = UNSET if request.method == "POST" else {}
        self.token = self._token()
        self.token_hash = None if self.token is None else hash_token(self.token)

    def header(self, name: str) -> str | None:
        value: str | None = self.request.environ.get(_variable_of(name))
        return value

    def _token(self) -> str | None:
        """None from a spectator. A header that holds no token gives one that matches nobody."""
        header = self.header("X-Authorization") or self.header("Authorization")
        if header is None or header.startswith("Basic "):  # which is for a proxy in front
            return self.request.args.get("token") if self._query is StreamQuery else None
        scheme, _, token = header.strip().partition(" ")
        return token.strip() if scheme.lower() == "bearer" else ""

    def idempotency(self, scope: str, tag: str | None = None) -> Idempotency:
        key = self.header("Idempotency-Key") if self.request.method == "POST" else None
        return idempotency_of(self.store, key, scope, tag)

    def query(self) -> Q:
        """A route that takes none asks too, so that a stray parameter is refused."""
        if not self.request.query_string:
            return self._query()
        return read_as(self._query, self.request.args.to_dict())

    def body(self, kind: type[V]) -> V:
        body, _ = read_as(kind, self.json()), self.query()
        return body

    def json(self) -> object:
        self.check_size()
        if isinstance(self._json, Problem):
            raise self._json
        return self._json

    def check_size(self) -> None:
        """`too_large` outranks a wrong token, which in turn outranks `malformed_json`."""
        if self._json is UNSET:
            self._json = _parsed(self.request)


@cache
def _variable_of(header: str) -> str:
    return "HTTP_" + header.upper().replace("-", "_")


def _parsed(request: Request) -> object:
    try:
        raw = request.get_data()
    except HTTPException:
        raise
    except Exception:  # each server has errors of its own for broken chunks
        raise BadRequest("The body did not arrive whole.") from None
    if len(raw) == request.max_content_length:  # where Flask cuts off one that comes in chunks
        raise RequestEntityTooLarge
    if len(raw) < (request.content_length or 0):
        raise BadRequest("The body did not arrive whole.")
    try:
        value = request.get_json(force=True) if raw.strip(b"\xef\xbb\xbf \t\r\n") else {}
        if raw.count(b"[") + raw.count(b"{") > BODY_DEPTH and _nests_too_deep(value):
            raise RecursionError
    except RecursionError:
        raise Problem("too_large", f"A body may nest at most {BODY_DEPTH} deep.") from None
    except BadRequest as error:
        cause = error.__cause__ and error.__cause__.__context__
        return Problem("malformed_json", f"The body must be JSON, in UTF-8: {cause}.")
    return value


def _nests_too_deep(value: object) -> bool:
    level = [value]
    for _ in range(BODY_DEPTH + 1):
        nests = [one for one in level if isinstance(one, list | dict)]
        level = [inner for one in nests for inner in (one.values() if type(one) is dict else one)]
    return bool(nests)
