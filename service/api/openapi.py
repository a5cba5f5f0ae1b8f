"""The OpenAPI document, made from the routes and their schemas."""

import inspect
import re
from functools import cache
from typing import cast

from apispec import APISpec
from apispec.ext.marshmallow import MarshmallowPlugin
from marshmallow import Schema

from cardfold import __version__
from cardfold.engine import Json, Value
from cardfold.games import GAMES
from cardfold.input.fields import AnyOf
from schemas.problems import KINDS
from schemas.replies import ProblemReport
from schemas.requests import AutoplayRequest, JoinRequest, StartRequest
from schemas.typed import schema_for
from service.api.components import ComponentConverter, Components, Fields
from service.api.errors import MEDIA_TYPE
from service.api.examples import EXAMPLES
from service.api.routing import ROUTES, Route

ABOUT = (
    "Card games as event logs: create a game, move, replay it, and simulate millions. "
    "Input is read leniently (any letter case, numbers as text, null for an absent field); "
    "this document gives the one spelling of the output."
)
SECURITY: dict[str | None, list[Json]] = {
    None: [],
    "token": [{"token": []}],
    "optional token": [{}, {"token": []}],
    "key": [{}, {"key": []}],
    "key, optional player": [{}, {"key": []}, {"token": []}, {"key": [], "token": []}],
    "operator key": [{"key": []}, {"token": []}],
}
IDEMPOTENCY_KEY = {
    "name": "Idempotency-Key",
    "in": "header",
    "description": "Random. Sent again within 24 hours, the request is not carried out again.",
    "schema": {"type": "string", "minLength": 16, "maxLength": 128},
}
LAST_EVENT_ID = {
    "name": "Last-Event-ID",
    "in": "header",
    "description": "The `seq` of the last event that was received.",
    "schema": {"type": "string"},
}
LOCATION = {"description": "Where to read it.", "required": True, "schema": {"type": "string"}}
MAY_BE_EMPTY = (JoinRequest, StartRequest, AutoplayRequest)
EVENTS_IN = {
    "text/event-stream": "Each message has an `Event` as its data, and that `seq` as its id.",
    "application/x-ndjson": "Each line is an `Event`.",
}


def _new_spec(plugin: MarshmallowPlugin) -> tuple[APISpec, ComponentConverter]:
    info = {"description": ABOUT, "license": {"name": "MIT", "identifier": "MIT"}}
    spec = APISpec("cardfold", __version__, "3.1.0", [plugin], info=info, servers=[{"url": "/"}])
    return spec, cast(ComponentConverter, plugin.converter)


def json_schema(schema: type[Schema]) -> Json:
    """Plain JSON Schema, with its defaults."""
    return dict(_new_spec(Fields())[1].schema2jsonschema(schema))


def document() -> Json:
    return _document(*GAMES.values())


@cache
def _document(*games: object) -> Json:
    spec, converter = _new_spec(Components())
    spec.components.security_scheme("token", {"type": "http", "scheme": "bearer"})
    spec.components.security_scheme("key", {"type": "apiKey", "in": "header", "name": "X-API-Key"})
    for route in ROUTES:
        path = route.path.replace("<", "{").replace(">", "}")
        spec.path(path, operations={route.method.lower(): _operation(route, converter)})
    return spec.to_dict()


def _operation(route: Route, converter: ComponentConverter) -> Json:
    in_path = [
        {"name": name, "in": "path", "required": True, "schema": {"type": "string"}}
        for name in re.findall(r"<(\w+)>", route.path)
    ]
    stores = route.method == "POST" and route.path not in ("/v1/replays", "/v1/views")
    operation: Json = {
        "operationId": route.handler.__name__,
        "tags": [_tag(route)],
        "summary": inspect.getdoc(route.handler),
        "security": SECURITY[route.needs],
        "parameters": [*in_path, {"in": "query", "schema": schema_for(route.query)}]
        + [IDEMPOTENCY_KEY] * stores
        + [LAST_EVENT_ID] * (route.other_media == "text/event-stream"),
        "responses": {s: _success(route, converter) for s in (route.status, route.also) if s}
        | {status: _refusal(status) for status in _refusals(route)},
    }
    if route.bodies:
        operation["requestBody"] = _body(route, converter)
    return operation


def _tag(route: Route) -> str:
    """Generated clients name their modules after it."""
    module = route.handler.__module__.rpartition(".")[2]
    return route.path.split("/")[2] if module == "queued" else module


def _body(route: Route, converter: ComponentConverter) -> Json:
    forms = [
        converter.any_of(body.union)
        if isinstance(body, AnyOf)
        else converter.resolve_nested_schema(schema_for(body) if issubclass(body, Value) else body)
        for body in route.bodies
    ]
    examples = EXAMPLES[route.handler.__name__]()
    content = {"schema": {"oneOf": forms} if forms[1:] else forms[0], "examples": examples}
    return {
        "required": route.bodies[0] not in MAY_BE_EMPTY,
        "content": {"application/json": content},
    }


def _success(route: Route, converter: ComponentConverter) -> Json:
    content: Json = {"application/json": {"schema": route.reply}} if route.reply else {}
    if route.other_media:
        content[route.other_media] = {"schema": _text(route.other_media, converter)}
    success: Json = {"description": "Success."}
    if route.method == "POST" and any(other.path == f"{route.path}/<id>" for other in ROUTES):
        success["headers"] = {"Location": LOCATION}
    return success | ({"content": content} if content else {})


def _text(media_type: str, converter: ComponentConverter) -> Json:
    """The body is text, and a client that took it for one event would fail to read it."""
    if media_type not in EVENTS_IN:
        return {"type": "string"}
    return {
        "type": "string",
        "description": EVENTS_IN[media_type],
        "contentMediaType": media_type,
        "contentSchema": {"type": "array", "items": converter.any_of("Event")},
    }


def _refusals(route: Route) -> list[int]:
    statuses = {400, 422, 503, *route.refusals}
    statuses |= {404, 500} if "<" in route.path else set()
    statuses |= {401} if route.needs else set()
    statuses |= {429} if (route.needs or "").startswith("key") else set()
    statuses |= {403, 413} if route.method != "GET" else set()
    return sorted(statuses)


def _refusal(status: int) -> Json:
    codes = ", ".join(f"`{code}`" for code, kind in KINDS.items() if kind[0] == status)
    refusal = {"description": codes, "content": {MEDIA_TYPE: {"schema": ProblemReport}}}
    if status in (429, 503):
        refusal["headers"] = {"Retry-After": {"required": True, "schema": {"type": "integer"}}}
    return refusal
