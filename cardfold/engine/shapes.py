"""A game's annotations, taken apart. Its schemas, and what its events show, follow from them.

msgspec.inspect would do, but it sorts a Literal's values, and their order is the author's.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, NotRequired, Required, Union, get_args, get_origin

from msgspec import NODEFAULT, UNSET, Meta, Struct, UnsetType, structs, to_builtins
from typing_extensions import get_type_hints, is_typeddict

_SAID = ("description", "ge", "le", "min_length", "max_length")


@dataclass(frozen=True)
class Shape:
    kind: Any  # a plain type, a struct, a TypedDict, Literal, Union, list, dict or Any
    args: tuple[Any, ...] = ()  # a Literal's values; the shapes of a union's members or of items
    said: Mapping[str, Any] = field(default_factory=dict)  # by `about`, `public` and `to_mover`
    nullable: bool = False
    required: bool = True
    default: object = NODEFAULT

    @property
    def has_fields(self) -> bool:
        is_struct = isinstance(self.kind, type) and issubclass(self.kind, Struct)
        return is_struct or is_typeddict(self.kind)


def shape_of(annotation: object) -> Shape:
    origin, args = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        shape = shape_of(args[0])
        for meta in (meta for meta in args[1:] if isinstance(meta, Meta)):
            said = {name: v for name in _SAID if (v := getattr(meta, name)) is not None}
            shape = replace(shape, said={**shape.said, **said, **(meta.extra or {})})
        return shape
    if origin in (NotRequired, Required):
        return replace(shape_of(args[0]), required=origin is Required)
    if origin in (Union, UnionType):
        members = tuple(shape_of(arg) for arg in args if arg not in (NoneType, UnsetType))
        shape = members[0] if len(members) == 1 else Shape(Union, members)
        return replace(shape, nullable=NoneType in args)
    kind = origin or annotation
    if kind in (tuple, list, Sequence, set, frozenset):
        return _list_of(args, is_fixed=kind is tuple and bool(args) and args[-1] is not ...)
    return Shape(dict) if kind in (dict, Mapping) else Shape(kind, args)


def _list_of(args: tuple[object, ...], is_fixed: bool) -> Shape:
    items = set(args) - {...}
    length = {"min_length": len(args), "max_length": len(args)} if is_fixed else {}
    return Shape(list, (shape_of(items.pop() if len(items) == 1 else Any),), length)


@cache
def fields_of(kind: Any) -> dict[str, Shape]:
    """Of a struct or a TypedDict. Any other type has none."""
    if not Shape(kind).has_fields:
        return {}
    shapes = {name: shape_of(hint) for name, hint in get_type_hints(kind, None, None, True).items()}
    if is_typeddict(kind):
        optional = kind.__optional_keys__
        return {n: replace(s, required=s.required and n not in optional) for n, s in shapes.items()}
    return {one.name: _with_default(shapes[one.name], one) for one in structs.fields(kind)}


def _with_default(shape: Shape, one: structs.FieldInfo) -> Shape:
    default = one.default if one.default_factory is NODEFAULT else one.default_factory()
    default = NODEFAULT if default in (NODEFAULT, UNSET) else to_builtins(default)
    return replace(shape, required=one.required, default=default)


@cache
def returned_by(method: object) -> Any:
    return get_type_hints(method).get("return", Any)
