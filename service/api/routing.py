"""Declaring a route once, for Flask and for the OpenAPI document, and replying from it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from flask import Blueprint, Response, request
from marshmallow import Schema

from cardfold.engine.values import encode
from cardfold.input.fields import AnyOf
from cardfold.input.requests import ReplayRequest
from schemas import limits
from schemas.queries import NoQuery
from service.api.call import Call
from service.api.context import context
from service.games import own_rules

Handler = Callable[..., Response]
Body = type[Schema] | tuple[type[Schema], ...] | AnyOf  # of several schemas, any one


@dataclass(frozen=True)
class Route:
    """A decorator. The handler's docstring describes the route."""

    blueprint: Blueprint
    method: str
    path: str
    reply: type[Schema] | None = None
    status: int = 200
    body: Body | None = None
    query: type[Schema] = NoQuery
    needs: str | None = None  # "token", "optional token", "key" or "operator key"
    refusals: tuple[int, ...] = ()  # besides those that follow from the above
    other_media: str | None = None

    def __call__(self, handler: Handler) -> Handler:
        bodies = self.body if isinstance(self.body, tuple) else (self.body,)
        is_record = any(isinstance(one, type) and issubclass(one, ReplayRequest) for one in bodies)
        most_bytes = limits.RECORD_BYTES if is_record else limits.BODY_BYTES

        def view(**path: str) -> Response:
            current = request._get_current_object()  # type: ignore[attr-defined]
            try:
                return handler(Call(current, context(), self.query, most_bytes), *path.values())
            except SystemExit as error:  # which Flask would let end the process
                raise own_rules.failure(error) or error from None

        self.blueprint.add_url_rule(self.path, handler.__name__, view, methods=[self.method])
        ROUTES.append((self, handler))
        return handler


ROUTES: list[tuple[Route, Handler]] = []


def reply(value: Any, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    if headers and "Location" in headers:  # a proxy may serve us under a sub-path
        headers = {**headers, "Location": request.script_root + headers["Location"]}
    return Response(encode(value) + b"\n", status, headers, content_type="application/json")


def no_content() -> Response:
    response = Response(status=204)
    del response.headers["Content-Type"]
    return response
