"""How our schemas become OpenAPI components, in the forms that client generators read rightly."""

import json
from collections.abc import Sequence
from typing import Any

from apispec.ext.marshmallow import MarshmallowPlugin
from apispec.ext.marshmallow.common import get_unique_schema_name, resolve_schema_instance
from apispec.ext.marshmallow.openapi import OpenAPIConverter
from marshmallow import Schema, fields

from cardfold.engine import Json
from cardfold.games import GAMES
from cardfold.input.fields import AnyOf, Choice
from cardfold.input.players import Players
from schemas.base import Reply
from schemas.games import game_of, members_of, names_a_game, of_game, parts_of


class FieldConverter(OpenAPIConverter):
    """Knows our fields, which apispec would document as taking anything, without a word."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.attribute_functions.append(self.own_field)

    def own_field(self, field: fields.Field[Any], ret: Json) -> Json:
        if isinstance(field, Choice):
            game = game_of(field.root) if field.choices is GAMES else None
            return {"enum": [*([game.id] if game else field.choices), *[None] * field.allow_none]}
        if isinstance(field, Players):
            listed = {name: ret.pop(name) for name in ("type", "items", "minItems", "maxItems")}
            kind = {"type": "string", "enum": list(field.kinds)}
            listed["items"] = {"anyOf": [kind, listed["items"]]}
            return {"anyOf": [listed, {"type": "integer", "minimum": 1, "maximum": field.most}]}
        return {}


class ComponentConverter(FieldConverter):
    """What names its game becomes one schema for each game, so that a client can tell its parts."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.unions: dict[object, Json] = {}

    def own_field(self, field: fields.Field[Any], ret: Json) -> Json:
        if not isinstance(field, AnyOf):
            return super().own_field(field, ret)
        ret.pop("type", None)
        game = game_of(field.root)
        members = self._refs(parts_of(game)[field.union]) if game else [self.any_of(field.union)]
        if not members:
            return {"const": None}  # openapi-fetch would drop a field whose type is null
        members += [{"type": "null"}] * field.allow_none
        return members[0] if len(members) == 1 else {"anyOf": members}

    def any_of(self, union: str) -> Json:
        """This part of any game, for where nothing says which game it is."""
        if union not in self.unions:
            self.unions[union] = self._add(union, {"anyOf": self._refs(members_of(union))})
        return dict(self.unions[union])

    def resolve_nested_schema(self, schema: Any) -> Any:
        kind = type(resolve_schema_instance(schema))
        if not names_a_game(kind):
            return OpenAPIConverter.resolve_nested_schema(self, schema)
        if kind not in self.unions:
            refs = {id: self.resolve_nested_schema(of_game(kind, g)) for id, g in GAMES.items()}
            mapping = {id: ref["$ref"] for id, ref in refs.items()}
            told = {"propertyName": "game", "mapping": mapping}
            union = {"oneOf": list(refs.values()), "discriminator": told}
            self.unions[kind] = self._add(kind.__name__, union)
        return dict(self.unions[kind])

    def schema2jsonschema(self, schema: Any) -> Json:
        described: Json = OpenAPIConverter.schema2jsonschema(self, schema)
        properties = described["properties"]
        defaults = {name: p.pop("default") for name, p in properties.items() if "default" in p}
        if not isinstance(resolve_schema_instance(schema), Reply):
            for name, default in defaults.items():
                _tell_default(properties[name], default)
        elif defaults:  # a reply has them filled in
            described["required"] = sorted({*described.get("required", ()), *defaults})
        return described

    def _refs(self, members: Sequence[type[Schema]]) -> list[Json]:
        """A generated client takes the first that fits, so the most demanding goes first."""
        ordered = sorted(members, key=lambda m: -sum(f.required for f in m().fields.values()))
        return [self.resolve_nested_schema(member) for member in ordered]

    def _add(self, name: str, component: Json) -> Json:
        name = get_unique_schema_name(self.spec.components, name)
        self.spec.components.schema(name, component)
        return {"$ref": f"#/components/schemas/{name}"}


def _tell_default(described: Json, default: object) -> None:
    """In words, since openapi-typescript makes a field with a `default` a required one."""
    if default is not None:
        told = f"By default `{json.dumps(default, ensure_ascii=False)}`."
        described["description"] = f"{described.get('description', '')} {told}".lstrip()


class Fields(MarshmallowPlugin):
    Converter = FieldConverter


class Components(MarshmallowPlugin):
    Converter = ComponentConverter
