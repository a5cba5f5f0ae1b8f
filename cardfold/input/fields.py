"""Fields that read values as people type them, and say what would be right when they can't."""

import re
import unicodedata
from collections.abc import Collection
from fractions import Fraction
from functools import partial
from typing import Any, TypeVar, cast

from marshmallow import ValidationError, fields, missing, validate

from cardfold.engine import limits
from cardfold.engine.words import normalise, quote, suggest
from cardfold.input.base import read, within
from cardfold.input.from_python import as_sent

T = TypeVar("T")

PLAIN = re.compile(r"[+-]?[0-9]{1,30}(\.[0-9]{0,30})?(e[+-]?[0-9]{1,2})?")
GROUPED = re.compile(r"[+-]?[1-9][0-9]{0,2}([,.'’\s])[0-9]{3}(\1[0-9]{3}){0,8}")
AMBIGUOUS = re.compile(r"\s*[+-]?[1-9][0-9]{0,2}\.[0-9]{3}\s*")  # a hundred, or 100,000?
SURROGATE = re.compile("[\ud800-\udfff]")


def read_field(name: str, field: fields.Field[T], value: object) -> T:
    """A value that comes by itself, as an argument or a flag does."""
    sent = missing if value is None and field.required else as_sent(value)
    return cast(T, read(partial(within, name, field.deserialize), sent))


def whole_number(value: object) -> int | None:
    if isinstance(value, str) and not AMBIGUOUS.fullmatch(value):
        text = value.strip().lower().replace("_", "")
        text = text.replace(grouped[1], "") if (grouped := GROUPED.fullmatch(text)) else text
        value = Fraction(text) if PLAIN.fullmatch(text) else None
    if isinstance(value, Fraction) or (isinstance(value, float) and abs(value) <= 2**53):
        return int(value) if value == int(value) else None
    return value if type(value) is int else None


def refuse_ambiguous(value: object) -> None:
    if isinstance(value, str) and AMBIGUOUS.fullmatch(value):
        low, high = f"{float(value):g}", f"{int(value.replace('.', '')):,}"
        raise ValidationError(f"{quote(value)} is ambiguous. Write either {low} or {high}.")


class Integer(fields.Integer):
    def __init__(self, low: int, high: int, **kwargs: Any) -> None:
        super().__init__(validate=validate.Range(low, high), **kwargs)
        self.low, self.high = low, high

    def _deserialize(self, value: object, *args: object, **kwargs: object) -> int:
        refuse_ambiguous(value)
        number = whole_number(value)
        if number is None or not self.low <= number <= self.high:
            bounds = f"from {self.low:,} to {self.high:,}"
            raise ValidationError(f"Must be a whole number {bounds}, not {quote(value)}.")
        return number


class Boolean(fields.Boolean):
    def _deserialize(self, value: object, *args: object, **kwargs: object) -> bool:
        if (word := normalise(str(value))) in ("true", "yes", "false", "no"):
            return word in ("true", "yes")
        raise ValidationError(f"Must be true or false, not {quote(value)}.")


class Choice(fields.String):
    """One of some names, which may become more as games are loaded."""

    def __init__(self, choices: Collection[str], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.choices = choices

    def _deserialize(self, value: object, *args: object, **kwargs: object) -> str:
        name = normalise(value) if isinstance(value, str) else None
        for choice in self.choices:
            if choice == value or (normalise(choice) == name and value not in self.choices):
                return choice
        raise ValidationError(f"Cannot be {quote(value)}. {suggest(name or '', self.choices)}")


class Text(fields.String):
    """Kept exactly as it was typed."""

    def __init__(self, longest: int, **kwargs: Any) -> None:
        too_long = validate.Length(max=longest, error="Must be at most {max} characters long.")
        super().__init__(validate=too_long, **kwargs)

    def _deserialize(self, value: object, *args: object, **kwargs: object) -> str:
        if not isinstance(value, str):
            raise ValidationError(f"Must be text, not {quote(value)}.")
        if SURROGATE.search(value):
            raise ValidationError("Must be Unicode text, but has a lone surrogate.")
        return value


class Name(Text):
    def __init__(self) -> None:
        super().__init__(limits.NAME_LENGTH, load_default=None)

    def _deserialize(self, value: object, *args: object, **kwargs: object) -> str:
        name = super()._deserialize(value)
        if any(unicodedata.category(letter) == "Cc" for letter in set(name)):
            raise ValidationError("Must have no control characters, such as tabs or line breaks.")
        return name


class Seed(Text):
    def __init__(self) -> None:
        about = "Text. An integer stands for its decimal text."
        metadata = {"description": about, "type": ["string", "integer"]}
        super().__init__(limits.SEED_LENGTH, load_default=None, metadata=metadata)

    def _deserialize(self, value: object, *args: object, **kwargs: object) -> str:
        if (seed := value if isinstance(value, str) else whole_number(value)) is None:
            raise ValidationError(f"Must be text or a whole number, not {quote(value)}.")
        return super()._deserialize(str(seed))


class Items(fields.List[T]):
    """A list whose length is checked first, so that a huge one costs nothing."""

    def __init__(self, item: fields.Field[T], fewest: int, most: int, **kwargs: Any) -> None:
        super().__init__(item, validate=validate.Length(fewest, most), **kwargs)
        self.fewest, self.most = fewest, most

    def _deserialize(self, value: object, *args: object, **kwargs: object) -> list[T | None]:
        if not isinstance(value, list):
            raise ValidationError(f"Must be a list, not {quote(value)}.")
        if not self.fewest <= len(value) <= self.most:
            bounds = f"from {self.fewest} to {self.most:,}"
            raise ValidationError(f"Must have {bounds} items, not {len(value):,}.")
        return super()._deserialize(value, None, None)


class AnyOf(fields.Raw):
    """One of the parts that games have, such as `Options`. The game's own schema reads it later."""

    def __init__(self, union: str, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.union = union


def about(description: str, **more: object) -> dict[str, object]:
    return {"description": description, **more}
