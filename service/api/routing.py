"""Declaring a route once, for Flask and for the OpenAPI document, and replying from it."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import get_args, get_type_hints
from wsgiref.types import WSGIEnvironment

from flask import Flask, Response, request
from marshmallow import Schema
from werkzeug.datastructures import Headers

from cardfold.engine import Value
from cardfold.engine.values import encode
from cardfold.input.fields import AnyOf
from cardfold.input.requests import ReplayRequest
from schemas import limits
from schemas.queries import NoQuery
from service.api import origins
from service.api.call import Call, Context
from service.games import own_rules

Handler = Callable[..., Response]
SUB_PATH = re.compile(r"(/[\w~-][\w.~-]*)+", re.ASCII)  # which can lead to no other site


@dataclass
class Route:
    """A decorator. The handler gives the route its name, its description and its query's type."""

    line: str  # the method and the path
    reply: type[Schema] | None = None
    status: int = 200
    bodies: tuple[type[Schema] | type[Value] | AnyOf, ...] = ()  # of which it takes any one
    needs: str | None = None  # one of openapi.SECURITY
    refusals: tuple[int, ...] = ()  # besides those that follow from the above
    other_media: str | None = None
    also: int | None = None  # another status of success

    def __call__(self, handler: Handler) -> Handler:
        self.handler, (self.method, self.path) = handler, self.line.split()
        self.query: type[Value] = (*get_args(get_type_hints(handler)["call"]), NoQuery)[0]
        ROUTES.append(self)
        return handler

    def add_to(self, app: Flask, context: Context) -> None:
        is_record = any(isinstance(b, type) and issubclass(b, ReplayRequest) for b in self.bodies)
        too_many_bytes = 1 + (limits.RECORD_BYTES if is_record else limits.BODY_BYTES)

        def view(**path: str) -> Response:
            current = request._get_current_object()  # type: ignore[attr-defined]
            if not 0 < (current.content_length or 0) < too_many_bytes:  # else that is its limit
                current.max_content_length = too_many_bytes
            origins.refuse_strangers(current, context.settings.cors_origins)
            try:
                return self.handler(Call(current, context, self.query), *path.values())
            except SystemExit as error:  # which Flask would let end the process
                raise own_rules.failure(error) or error from None

        app.add_url_rule(self.path, self.handler.__name__, view, methods=[self.method])


ROUTES: list[Route] = []


def sub_path() -> str:
    """Under which a trusted proxy serves us."""
    return root if SUB_PATH.fullmatch(root := request.script_root) else ""


class JsonResponse(Response):
    def get_wsgi_headers(self, environ: WSGIEnvironment) -> Headers:
        """They are complete, and need no corrected copy."""
        return self.headers


def reply(value: object, status: int = 200, location: str | None = None) -> Response:
    headers = {"Location": sub_path() + location} if location else None
    return JsonResponse(encode(value) + b"\n", status, headers, content_type="application/json")


def no_content() -> Response:
    response = Response(status=204)
    del response.headers["Content-Type"]
    return response
