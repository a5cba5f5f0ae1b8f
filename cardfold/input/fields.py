"""Fields that read values as people type them, and say what would be right when they can't."""

import re
import unicodedata
from collections.abc import Collection
from contextlib import suppress
from fractions import Fraction
from typing import Any, TypeVar

from marshmallow import ValidationError, fields, validate

from cardfold.engine import limits
from cardfold.engine.words import normalise, quote, suggest

T = TypeVar("T")

PLAIN = re.compile(r"[+-]?[0-9]{1,30}(\.[0-9]{0,30})?(e[+-]?[0-9]{1,2})?")
GROUPED = re.compile(r"[+-]?[1-9][0-9]{0,2}([,.'’\s])[0-9]{3}(\1[0-9]{3}){0,8}")
AMBIGUOUS = re.compile(r"\s*[+-]?[1-9][0-9]{0,2}\.[0-9]{3}\s*")  # a hundred, or 100,000?
SURROGATE = re.compile("[\ud800-\udfff]")


def whole_number(value: object) -> int | None:
    if isinstance(value, str):
        return None if AMBIGUOUS.fullmatch(value) else _typed_number(value)
    if isinstance(value, float):
        return int(value) if value.is_integer() and abs(value) <= 2**53 else None
    return value if type(value) is int else None


def _typed_number(text: str) -> int | None:
    text = text.strip().lower().replace("_", "")
    if grouped := GROUPED.fullmatch(text):
        text = text.replace(grouped[1], "")
    number = Fraction(text) if PLAIN.fullmatch(text) else None
    return int(number) if number is not None and number.denominator == 1 else None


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
            raise ValidationError(
                f"Must be a whole number from {self.low:,} to {self.high:,}, not {quote(value)}."
            )
        return number


class Boolean(fields.Boolean):
    def _deserialize(self, value: object, *args: object, **kwargs: object) -> bool:
        if isinstance(value, bool):
            return value
        if isinstance(value, str) and normalise(value) in ("true", "yes", "false", "no"):
            return normalise(value) in ("true", "yes")
        raise ValidationError(f"Must be true or false, not {quote(value)}.")


class Choice(fields.String):
    """One of some names, which may become more as games are loaded."""

    def __init__(self, choices: Collection[str], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.choices = choices

    def _deserialize(self, value: object, *args: object, **kwargs: object) -> str:
        name = normalise(value) if isinstance(value, str) else ""
        if isinstance(value, str) and value in self.choices:
            return value
        for choice in self.choices:
            if normalise(choice) == name and isinstance(value, str):
                return choice
        raise ValidationError(f"Cannot be {quote(value)}. {suggest(name, self.choices)}")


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
        if isinstance(value, str):
            return super()._deserialize(value)
        if (number := whole_number(value)) is None:
            raise ValidationError(f"Must be text or a whole number, not {quote(value)}.")
        return str(number)


class Items(fields.List[T]):
    """A list whose length is checked first, so that a huge one costs nothing."""

    def __init__(self, item: fields.Field[T], fewest: int, most: int, **kwargs: Any) -> None:
        super().__init__(item, validate=validate.Length(fewest, most), **kwargs)
        self.fewest, self.most = fewest, most

    def _deserialize(self, value: object, *args: object, **kwargs: object) -> list[T | None]:
        if not isinstance(value, list):
            raise ValidationError(f"Must be a list, not {quote(value)}.")
        if not self.fewest <= len(value) <= self.most:
            raise ValidationError(
                f"Must have from {self.fewest} to {self.most:,} items, not {len(value):,}."
            )
        return super()._deserialize(value, None, None)


class Either(fields.Field[int | str]):
    """A number in a range, or one of some words."""

    def __init__(self, number: Integer, words: Choice, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.number, self.words = number, words
        members = [
            {"type": "integer", "minimum": number.low, "maximum": number.high},
            {"type": "string", "enum": list(words.choices)},
        ]
        self.metadata = {**self.metadata, "anyOf": members}

    def _deserialize(self, value: object, *args: object, **kwargs: object) -> int | str:
        refuse_ambiguous(value)
        for member in (self.words, self.number):
            with suppress(ValidationError):
                read: int | str = member.deserialize(value)
                return read
        low, high, words = self.number.low, self.number.high, map(quote, self.words.choices)
        raise ValidationError(
            f"Must be from {low} to {high}, or {' or '.join(words)}, not {quote(value)}."
        )


class AnyOf(fields.Raw):
    """One of the parts that games have, such as `Options`. The game's own schema reads it later."""

    def __init__(self, union: str, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.union = union


def about(description: str, **more: object) -> dict[str, object]:
    return {"description": description, **more}
