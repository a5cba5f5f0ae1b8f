"""The fields of a card game's state. Each one's annotation says who may see it."""

from collections.abc import Iterable
from typing import Annotated, TypeVar

from msgspec import Meta

from cardfold.cards.deck import Cards, Laid
from cardfold.engine import public

T = TypeVar("T")


def _kind(name: str, **more: object) -> Meta:
    return Meta(extra={"pile": name, **more})


# Each card that has been dealt lies in just one of these. Everyone sees how many a pile has.
Hands = Annotated[tuple[Cards, ...], _kind("hands")]  # each seat sees its own
Stacks = Annotated[tuple[Cards, ...], _kind("stacks")]  # each seat's, which nobody sees
Spreads = Annotated[tuple[Cards, ...], _kind("spreads")]  # each seat's, which all see
FaceDown = Annotated[Cards, _kind("face_down")]
FaceUp = Annotated[Cards, _kind("face_up")]  # the last card is on top
Trick = Annotated[tuple[Laid, ...], _kind("trick")]
Tricks = Annotated[tuple[tuple[Laid, ...], ...], _kind("tricks")]

Remembered = Annotated[tuple[Cards, ...], _kind("remembered")]  # by each seat, of cards elsewhere
Public = Annotated[T, public()]


def sealed(choices: Iterable[int | str]) -> Meta:
    """For a secret of each seat, such as a bid: one of these, or None until it has one."""
    return _kind("sealed", choices=tuple(choices))
