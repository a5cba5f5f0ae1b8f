"""Putting values into words, for people."""

import difflib
import json
from collections.abc import Collection, Iterable


def literal(value: object) -> str:
    """As JSON, with all that a terminal would obey or hide spelled out."""
    letters = json.dumps(value, ensure_ascii=False, default=repr)
    return "".join(one if one.isprintable() else json.dumps(one)[1:-1] for one in letters)


def quote(value: object) -> str:
    """A user's value, short and safe to print."""
    if isinstance(value, list | dict):
        return "a list" if isinstance(value, list) else "an object"
    text = literal(value[:40] if isinstance(value, str) else value)
    return text if len(text) <= 40 else f"{text[:39]}…"


def suggest(typed: str, known: Collection[str]) -> str:
    nearest = difflib.get_close_matches(typed[:40].lower(), known, n=1, cutoff=0.6)
    hint = f'Did you mean "{nearest[0]}"? ' if nearest else ""
    return hint + (f"Known: {', '.join(known)}." if known else "None is taken here.")


def normalise(name: str) -> str:
    """A name as it was typed, in the one spelling that we use."""
    return "_".join(name.lower().replace("-", " ").split())


def spell(cards: Iterable[object]) -> str:
    return " ".join(map(str, cards))


def spell_by_seat(names: Iterable[str], values: Iterable[object]) -> str:
    return ", ".join(f"{name} {value}" for name, value in zip(names, values, strict=True))
