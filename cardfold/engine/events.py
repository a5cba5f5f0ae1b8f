"""Moves, events and results, and the events that every game has."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Annotated, Any, TypedDict

from msgspec import to_builtins

from cardfold.engine.values import Json, Value, about, public
from cardfold.engine.words import literal

HUMAN, OPEN, RANDOM = "human", "open", "random"  # the kinds of player that every game takes
SEARCH = "search"  # a bot of every game that has `imagine`
ENVELOPE = ("type", "at", "timed_out", "by_hand")  # what the table adds to a game's event


def _snake_case(name: str) -> str:
    return re.sub("(?<=[a-z0-9])(?=[A-Z])", "_", name.rpartition(".")[2]).lower()


@cache
def tag_of(kind: Any) -> str:
    """The `type` of a move or an event in JSON."""
    return str(kind.__struct_config__.tag)


class Move(Value, tag=_snake_case):
    """What a player sends. Its `type` in JSON is the name of its class, in snake case."""


class Event(Value, tag=_snake_case, omit_defaults=True, kw_only=True):
    """A fact. A field at its default is not stored, so a default must never change."""

    at: int | None = None  # in milliseconds since 1970. A replay from a seed has no times

    def glimpse(self, seat: int | None) -> Mapping[str, object]:
        """What a seat, or with None a spectator, learns besides the public fields."""
        return {}

    def narrate(self, names: Sequence[str]) -> str:
        """In words, with its cards open."""
        facts = {name: value for name, value in to_builtins(self).items() if name not in ENVELOPE}
        who = f"  {names[facts.pop('seat')]}: " if isinstance(self, MoveEvent) else ""
        told = (f"{name.replace('_', ' ')} {literal(value)}" for name, value in facts.items())
        return who + ", ".join([tag_of(type(self)).replace("_", " "), *told])


class _Made(Event, kw_only=True):
    timed_out: bool = False  # `random` made it, as the clock ran out
    by_hand: bool = False  # the human made it, though a bot was standing in


class MoveEvent(_Made):
    """The event that records a move."""

    seat: Annotated[int, public("The mover.")]

    def move(self) -> Move:
        raise NotImplementedError(f"{type(self).__name__} must say which move it records.")


class Result(TypedDict):
    outcome: Annotated[str, about("How the game ended.")]
    winners: Annotated[Sequence[int], about("The seats that won.")]
    rounds: Annotated[int, about("How many rounds were played.")]


Ending = Mapping[str, Any]  # any game's result, as JSON


class GameFinished(Event):
    result: Ending


class Seat(Value, omit_defaults=True):
    kind: str
    name: str | None = None
    token_hash: str | None = None
    autoplay: str | None = None
    pause_ms: int = 0  # between that bot's moves, while no human plays
    player: str | None = None  # the id of a registered one, whose key stands in for the token

    @property
    def bot(self) -> str | None:
        return self.autoplay if self.kind in (HUMAN, OPEN) else self.kind


class GameCreated(Event):
    rules: int
    game: str
    players: tuple[Seat, ...]
    seed: str
    deal: int
    options: Json
    layout: Json | None
    move_seconds: int | None
    listed: bool
    opening: tuple[Json, ...]  # the moves that a fork starts with
    owner_hash: str | None
    commitment: str | None
    allow_autoplay: bool = True
    awaited: tuple[int, ...] = ()  # the humans who have yet to come to a rematch
    grace_ms: int = 0  # how long the clock waits for them
    owner: str | None = None  # a registered player
    contest: str | None = None
    bank_seconds: int | None = None  # which each move that the clock makes draws on


class SeatTaken(Event):
    seat: int
    player: Seat


class SeatLeft(Event):
    seat: int
    player: str | None = None


class AutoplaySet(Event):
    seat: int
    bot: str | None
    pause_ms: int = 0


SEATING_EVENTS = (GameCreated, SeatTaken, SeatLeft, AutoplaySet)
