"""The OpenAPI document, made from the routes and their schemas."""

import inspect
import re
from contextlib import suppress
from functools import cache
from typing import Any

from apispec import APISpec
from apispec.exceptions import DuplicateComponentNameError
from apispec.ext.marshmallow import MarshmallowPlugin
from marshmallow import Schema, fields

from cardfold import __version__
from cardfold.engine import Json
from cardfold.games import GAMES
from cardfold.input.fields import AnyOf, Choice
from cardfold.input.players import Players
from schemas.games import members_of
from schemas.problems import KINDS
from schemas.replies import ProblemReport
from service.api.errors import MEDIA_TYPE
from service.api.examples import EXAMPLES
from service.api.routing import ROUTES, Handler, Route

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
}
IDEMPOTENCY_KEY = {
    "name": "Idempotency-Key",
    "in": "header",
    "description": "Random. Sent again within 24 hours, the request is not carried out again.",
    "schema": {"type": "string", "minLength": 16, "maxLength": 128},
}


def _new_spec() -> tuple[APISpec, Any]:
    plugin = MarshmallowPlugin()
    spec = APISpec("cardfold", __version__, "3.1.0", [plugin], info={"description": ABOUT})
    assert plugin.converter
    plugin.converter.add_attribute_function(_unions)
    return spec, plugin.converter


def _unions(converter: Any, field: fields.Field[Any], ret: Json) -> Json:
    """apispec would document these fields as taking anything, without a word."""
    if isinstance(field, AnyOf):
        members = [converter.resolve_nested_schema(schema) for schema in members_of(field.union)]
        with suppress(DuplicateComponentNameError):
            converter.spec.components.schema(field.union, {"anyOf": members})
        union = {"$ref": f"#/components/schemas/{field.union}"}
        ret.pop("type", None)
        return {"anyOf": [union, {"type": "null"}]} if field.allow_none else union
    if isinstance(field, Choice):
        return {"enum": [*field.choices, *[None] * field.allow_none]}
    if isinstance(field, Players):
        listed = {name: ret.pop(name) for name in ("type", "items", "minItems", "maxItems")}
        listed["items"] = {
            "anyOf": [{"type": "string", "enum": list(field.kinds)}, listed["items"]]
        }
        return {"anyOf": [listed, {"type": "integer", "minimum": 1, "maximum": field.most}]}
    return {}


def json_schema(schema: type[Schema]) -> Json:
    return dict(_new_spec()[1].schema2jsonschema(schema))


def document() -> Json:
    return _document(*GAMES.values())


@cache
def _document(*games: object) -> Json:
    spec, converter = _new_spec()
    spec.components.security_scheme("token", {"type": "http", "scheme": "bearer"})
    spec.components.security_scheme("key", {"type": "apiKey", "in": "header", "name": "X-API-Key"})
    for route, handler in ROUTES:
        path = route.path.replace("<", "{").replace(">", "}")
        spec.path(path, operations={route.method.lower(): _operation(route, handler, converter)})
    return spec.to_dict()


def _operation(route: Route, handler: Handler, converter: Any) -> Json:
    in_path = [
        {"name": name, "in": "path", "required": True, "schema": {"type": "string"}}
        for name in re.findall(r"<(\w+)>", route.path)
    ]
    stores = route.method == "POST" and route.blueprint.name not in ("replays", "views")
    operation: Json = {
        "operationId": handler.__name__,
        "tags": [route.blueprint.name],
        "summary": inspect.getdoc(handler),
        "security": SECURITY[route.needs],
        "parameters": [*in_path, {"in": "query", "schema": route.query}]
        + [IDEMPOTENCY_KEY] * stores,
        "responses": {route.status: _success(route)} | {s: _refusal(s) for s in _refusals(route)},
    }
    if route.body:
        operation["requestBody"] = _body(route.body, EXAMPLES[handler.__name__](), converter)
    return operation


def _body(body: type[Schema] | AnyOf, examples: Json, converter: Any) -> Json:
    if isinstance(body, AnyOf):
        schema, required = converter.field2property(body), True
    else:
        schema, required = body, any(field.required for field in body().fields.values())
    content = {"schema": schema, "examples": examples}
    return {"required": required, "content": {"application/json": content}}


def _success(route: Route) -> Json:
    content: Json = {"application/json": {"schema": route.reply}} if route.reply else {}
    if route.other_media:
        content[route.other_media] = {}
    return {"description": "Success."} | ({"content": content} if content else {})


def _refusals(route: Route) -> list[int]:
    statuses = {400, 422, 503, *route.refusals}
    statuses |= {404, 500} if "<" in route.path else set()
    statuses |= {401} if route.needs else set()
    statuses |= {429} if route.needs == "key" else set()
    statuses |= {403, 413} if route.method != "GET" else set()
    return sorted(statuses)


def _refusal(status: int) -> Json:
    codes = ", ".join(f"`{code}`" for code, kind in KINDS.items() if kind[0] == status)
    refusal = {"description": codes, "content": {MEDIA_TYPE: {"schema": ProblemReport}}}
    if status in (429, 503):
        refusal["headers"] = {"Retry-After": {"required": True, "schema": {"type": "integer"}}}
    return refusal
