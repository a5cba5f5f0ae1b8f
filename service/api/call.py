"""Reading one request: its body, its query, and who sent it."""

import json
from collections.abc import Callable
from functools import cache
from typing import Any

from flask import Request
from marshmallow import Schema

from cardfold.engine import Json
from cardfold.engine.errors import Problem
from cardfold.input.base import instance, read, read_fields
from schemas import limits
from service.api.context import Context
from service.api.tokens import hash_token


class Call:
    """A route is handed one. It asks for each part in the order in which refusals rank."""

    def __init__(
        self, request: Request, context: Context, query: type[Schema], most_bytes: int
    ) -> None:
        self._most_bytes = most_bytes
        self.request, self.context, self._query = request, context, query
        self.store, self.settings = context.store, context.settings
        self._body: tuple[Any, Problem | None] | None = None

    def header(self, name: str) -> str | None:
        value: str | None = self.request.environ.get("HTTP_" + name.upper().replace("-", "_"))
        return value

    def token_hash(self) -> str | None:
        """None from a spectator. A header that holds no token matches nobody."""
        header = self.header("X-Authorization") or self.header("Authorization")
        if header is None or header.startswith("Basic "):  # which is for a proxy in front
            token = (
                self.request.args.get("token") if "token" in instance(self._query).fields else None
            )
            return None if token is None else hash_token(token)
        scheme, _, token = header.strip().partition(" ")
        return hash_token(token.strip()) if scheme.lower() == "bearer" else ""

    def query(self) -> Json:
        if not self.request.query_string:
            return _defaults(self._query)
        return read_fields(self._query, self.request.args.to_dict())

    def body(self, schema: type[Schema] | Callable[[object], Json]) -> Json:
        value = self.json()
        return read_fields(schema, value) if isinstance(schema, type) else read(schema, value)

    def json(self) -> object:
        """The body as it came."""
        value, malformed = self.check_size()
        if malformed:
            raise malformed
        return value

    def check_size(self) -> tuple[Any, Problem | None]:
        """`too_large` outranks a wrong token, which in turn outranks `malformed_json`."""
        if self._body is None:
            self._body = _parse(self._raw_body()) if self.request.method == "POST" else ({}, None)
        return self._body

    def _raw_body(self) -> bytes:
        environ, announced = self.request.environ, self.request.content_length or 0
        _refuse_over_limit(announced, self._most_bytes)
        unannounced = self._most_bytes + 1 if "wsgi.input_terminated" in environ else 0
        try:
            raw: bytes = environ["wsgi.input"].read(announced or unannounced)
            if len(raw) < announced:
                raise EOFError
        except Exception:  # each server has errors of its own for broken chunks
            raise Problem("malformed_request", "The body did not arrive whole.") from None
        _refuse_over_limit(len(raw), self._most_bytes)
        return raw


def _refuse_over_limit(size: int, most: int) -> None:
    if size > most:
        raise Problem("too_large", f"A body may have at most {most // 1024} KiB.")


@cache
def _defaults(query: type[Schema]) -> Json:
    return read_fields(query, {})


def _parse(raw: bytes) -> tuple[Any, Problem | None]:
    if not raw.removeprefix(b"\xef\xbb\xbf").strip():
        return {}, None
    try:
        value = json.loads(raw)  # which also knows a byte-order mark, and UTF-16
        brackets = raw.count(b"[") + raw.count(b"{")
        if brackets > limits.BODY_DEPTH and _nests_too_deep(value):
            raise RecursionError
    except RecursionError:
        raise Problem("too_large", f"A body may nest at most {limits.BODY_DEPTH} deep.") from None
    except ValueError as error:
        return None, Problem("malformed_json", f"The body must be JSON, in UTF-8: {error}.")
    return value, None


def _nests_too_deep(value: Any) -> bool:
    level = [value] if isinstance(value, list | dict) else []
    for _ in range(limits.BODY_DEPTH):
        level = [
            inner
            for outer in level
            for inner in (outer.values() if type(outer) is dict else outer)
            if type(inner) in (list, dict)
        ]
    return bool(level)
