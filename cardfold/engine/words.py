"""Putting values into words, for people."""

import difflib
import json
import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache

JOINERS = "\u200c\u200d"  # Persian words and families of emoji need them
BLANK_LETTERS = "\u034f\u115f\u1160\u17b4\u17b5\u2800\u3164\uffa0"
EMOJI_TAGS = re.compile("[\U000e0020-\U000e007f]")  # which make a flag Scotland's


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


def spell_move(move: Mapping[str, object]) -> str:
    """From its JSON."""
    parts = (spell(part) if isinstance(part, list) else part for part in move.values())
    return literal(spell(part for part in parts if part is not None))[1:-1]


def spell_by_seat(names: Iterable[str], values: Iterable[object]) -> str:
    return ", ".join(f"{name} {value}" for name, value in zip(names, values, strict=True))


def shown_names(typed: Sequence[str | None]) -> list[str]:
    """Players' names: never blank, never alike, and with nothing that a terminal would obey."""
    names = [_visible(name or "") or f"Seat {seat}" for seat, name in enumerate(typed)]
    numbered = [f"{name} ({seat})" for seat, name in enumerate(names)]
    looks = list(map(look_of, names))
    shown = [numbered[n] if looks.count(looks[n]) > 1 else name for n, name in enumerate(names)]
    return shown if len(set(map(look_of, shown))) == len(shown) else numbered


def _visible(name: str) -> str:
    kept = " ".join("".join(filter(_is_harmless, name)).split()).strip(JOINERS + " ")
    return kept if any(unicodedata.category(letter)[0] not in "CMZ" for letter in kept) else ""


def _is_harmless(letter: str) -> bool:
    if letter.isspace() or letter in JOINERS or EMOJI_TAGS.match(letter):
        return True
    return letter not in BLANK_LETTERS and unicodedata.category(letter) not in ("Cc", "Cf", "Cs")


@lru_cache(maxsize=4096)
def look_of(name: str) -> str:
    """Alike for two names that a reader would take for one."""
    letters = unicodedata.normalize("NFKC", _visible(name)).casefold()
    return "".join(one for one in letters if one.isprintable() and one not in "\ufe0e\ufe0f")
