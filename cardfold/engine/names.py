"""Players' names, which are stored as they were typed, as they are shown."""

import re
import unicodedata
from collections.abc import Sequence

JOINERS = "\u200c\u200d"  # Persian words and families of emoji need them
BLANK_LETTERS = "\u034f\u115f\u1160\u17b4\u17b5\u2800\u3164\uffa0"
EMOJI_TAGS = re.compile("[\U000e0020-\U000e007f]")  # which make a flag Scotland's


def shown_names(typed: Sequence[str | None]) -> list[str]:
    """Never blank, never alike, and with nothing that a terminal would obey."""
    names = [_visible(name or "") or f"Seat {seat}" for seat, name in enumerate(typed)]
    numbered = [f"{name} ({seat})" for seat, name in enumerate(names)]
    looks = list(map(_look, names))
    shown = [numbered[n] if looks.count(looks[n]) > 1 else name for n, name in enumerate(names)]
    return shown if len(set(map(_look, shown))) == len(shown) else numbered


def _visible(name: str) -> str:
    kept = " ".join("".join(filter(_is_harmless, name)).split()).strip(JOINERS + " ")
    return kept if any(unicodedata.category(letter)[0] not in "CMZ" for letter in kept) else ""


def _is_harmless(letter: str) -> bool:
    if letter.isspace() or letter in JOINERS or EMOJI_TAGS.match(letter):
        return True
    return letter not in BLANK_LETTERS and unicodedata.category(letter) not in ("Cc", "Cf", "Cs")


def _look(name: str) -> str:
    letters = unicodedata.normalize("NFKC", name).casefold()
    return "".join(one for one in letters if one.isprintable() and one not in "\ufe0e\ufe0f")
