"""What a game is: one value, which declares what it has and holds its rules."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, reduce
from operator import or_
from typing import Any, ClassVar, Generic, NamedTuple, get_args, get_origin

import msgspec
from typing_extensions import TypeVar

from cardfold.engine.chance import Generator
from cardfold.engine.errors import Unusable
from cardfold.engine.events import (
    RANDOM,
    SEARCH,
    SEATING_EVENTS,
    Ending,
    Event,
    GameCreated,
    GameFinished,
    Move,
    Result,
    tag_of,
)
from cardfold.engine.specs import GameSpec
from cardfold.engine.values import Json, Value

OptionsT = TypeVar("OptionsT", default=Any)
LayoutT = TypeVar("LayoutT", default=Any)
StateT = TypeVar("StateT", default=Any)
MoveT = TypeVar("MoveT", bound=Move, default=Any)
EventT = TypeVar("EventT", bound=Event, default=Any)


class Setup(Value, Generic[OptionsT, LayoutT]):
    """All that fixes a game, apart from its moves."""

    seats: int
    seed: str
    deal: int
    options: OptionsT
    layout: LayoutT | None
    rules: int  # the version that it is played by

    def chance(self, label: str, step: int = 0) -> Generator:
        """Each label and step has random numbers of its own."""
        return Generator(self.seed, self.deal, label, step)


class Figure(NamedTuple):
    """A whole number of a result, which simulations describe and put in their rows."""

    name: str
    of: Callable[[Any], int | Sequence[int]]
    per_seat: bool = False
    summarised: bool = True
    only_when: str | None = None  # the one outcome for which a summary describes it
    lower_is_better: bool = False


class NoOptions(Value):
    pass


class Game(ABC, Generic[StateT, MoveT, EventT]):
    """Pure functions over a frozen state, whose defaults are the table before the deal.

    Chance and rulings go into events as facts, so `evolve` needs neither. That is why a later fix
    to a rule cannot change a stored game.
    """

    id: ClassVar[str]
    name: ClassVar[str]
    summary: ClassVar[str] = ""
    text: ClassVar[str] = ""  # the full rules in Markdown, unless they are its docstring
    seats: ClassVar[range]
    version: ClassVar[int] = 1  # of the rules
    options: ClassVar[type[Value]] = NoOptions
    layout: ClassVar[type[Value] | None] = None
    result: ClassVar[type] = Result
    outcomes: ClassVar[Mapping[str, str]] = {
        "won": "Won by {winners} in round {rounds}.",
        "draw": "A draw in round {rounds}.",
    }
    figures: ClassVar[Sequence[Figure]] = ()
    payoff_range: ClassVar[tuple[float, float]] = (0, 1)
    choices: ClassVar[bool] = True  # without any, a game plays itself and a record needs no moves
    round_limit: ClassVar[str | None] = None  # the option that bounds its length, if it needs one
    bots: ClassVar[tuple[str, ...]] = (RANDOM,)
    kernel: ClassVar[str | None] = None  # the module that has its rules and bots, compiled

    def __init_subclass__(cls) -> None:
        """A variant changes the rules, so nothing that was compiled from them carries over."""
        super().__init_subclass__()
        if cls.kernel and "kernel" not in vars(cls):
            cls.kernel = None
            cls.bots = vars(cls).get("bots", Game.bots)

    def __repr__(self) -> str:
        return f"<game {self.id}>"

    @abstractmethod
    def deal(self, setup: Setup) -> EventT:
        """The first event."""

    @abstractmethod
    def to_move(self, state: StateT) -> list[int]:
        """The seats that owe a move, from low to high."""

    @abstractmethod
    def legal_moves(self, state: StateT, seat: int) -> Sequence[MoveT]:
        """Each move of a seat in `to_move`. Bots pick by position, so the order is fixed."""

    @abstractmethod
    def decide(self, state: StateT, seat: int, move: MoveT) -> EventT:
        """The event for a move by a seat in `to_move`. Raises IllegalMove."""

    @abstractmethod
    def follow_up(self, setup: Setup, state: StateT) -> EventT | GameFinished | None:
        """What happens next by itself, such as a reveal or the end. None if a move is owed."""

    @abstractmethod
    def evolve(self, state: StateT, event: EventT) -> StateT:
        """The state after an event."""

    @abstractmethod
    def show(self, state: StateT, seat: int | None) -> Mapping[str, object]:
        """What a seat, or with None a spectator, sees and remembers. The rest is secret."""

    def show_secrets(self, state: StateT) -> Mapping[str, object]:
        """What is added to that when the cards are open."""
        return {}

    def check(self, setup: Setup) -> None:
        """Raise `invalid(…)` unless the seats, the options and the layout fit together."""
        return

    def choose(self, bot: str, view: Json, chance: Generator) -> MoveT | Json:
        """The move of one of `bots` other than `random`. With a kernel, only of `greedy`."""
        raise NotImplementedError(f"{self.name} lists the bot {bot}, but has no `choose`.")

    def imagine(self, setup: Setup, view: Json) -> StateT:
        """A state that fits a view, with what that hides made up from `setup.chance`.

        The view is a seat's or a spectator's. The setup has a new seed, and no layout.
        """
        raise NotImplementedError(f"{self.name} has no `imagine`.")

    def payoffs(self, result: Any) -> Sequence[float]:
        """What each seat gets, and higher is better. Bots are judged by it.

        By default the winners split 1, and a draw splits it among all seats.
        """
        by_seat = (figure.of(result) for figure in self.figures if figure.per_seat)
        counts = (len(values) for values in by_seat if isinstance(values, Sequence))
        return _split_win(result, next(counts, self.seats[-1]))

    # The rest follows from the declarations.

    def __getstate__(self) -> Json:
        """For pickle, without what is cached below."""
        own = ((n, v, getattr(type(self), n, None)) for n, v in vars(self).items())
        return {name: value for name, value, made in own if not isinstance(made, cached_property)}

    @property
    def all_bots(self) -> tuple[str, ...]:
        """Those that can take a seat."""
        return (*self.bots, SEARCH) if self.can_imagine and SEARCH not in self.bots else self.bots

    @property
    def usual_seats(self) -> int:
        """Four, or the nearest that it takes."""
        return min(self.seats, key=lambda seats: abs(seats - 4))

    @property
    def can_imagine(self) -> bool:
        return type(self).imagine is not Game.imagine

    @property
    def has_own_payoffs(self) -> bool:
        return type(self).payoffs is not Game.payoffs

    @cached_property
    def parameters(self) -> tuple[Any, ...]:
        bases = (
            base for kind in type(self).__mro__ for base in vars(kind).get("__orig_bases__", ())
        )
        games = (base for base in bases if issubclass(get_origin(base) or base, Game))
        return next((get_args(base) for base in games if len(get_args(base)) == 3), ())

    @cached_property
    def state_type(self) -> type[StateT]:
        return self.parameters[0]  # type: ignore[no-any-return]

    @cached_property
    def move_types(self) -> dict[str, type[MoveT]]:
        return {tag_of(kind): kind for kind in _members(self.parameters[1])}

    @cached_property
    def event_types(self) -> dict[str, type[EventT]]:
        return {tag_of(kind): kind for kind in _members(self.parameters[2])}

    @cached_property
    def any_event(self) -> Any:
        """The union of all that its log can hold."""
        return reduce(or_, (*SEATING_EVENTS, GameFinished, self.parameters[2]))

    @cached_property
    def decode_event(self) -> Callable[[bytes], Event]:
        return msgspec.json.Decoder(self.any_event).decode

    def move_from(self, move: Json) -> MoveT:
        """From JSON that has been checked. It may also have a `seat` and a `turn`."""
        typed: MoveT = msgspec.convert(move, self.move_types[move["type"]])
        return typed

    def set_up(self, spec: GameSpec | GameCreated, deal: int) -> Setup:
        layout = spec.layout
        return Setup(
            len(spec.players),
            spec.seed or "",
            deal,
            msgspec.convert(spec.options, self.options),
            msgspec.convert(layout, self.layout) if self.layout and layout is not None else None,
            spec.rules if isinstance(spec.rules, int) else self.version,
        )

    def payoffs_at(self, result: Ending, seats: int) -> list[float]:
        """The payoffs at a table of so many, once they are seen to be what the game declares."""
        if not self.has_own_payoffs:
            return _split_win(result, seats)
        paid, (low, high) = list(map(float, self.payoffs(result))), self.payoff_range
        if len(paid) != seats or not all(low <= payoff <= high for payoff in paid):
            raise Unusable(
                f"{self.name} pays {paid}, but `payoffs` must give a number for each of the "
                f"{seats} seats, within its `payoff_range` of {low} to {high}."
            )
        return paid


def _split_win(result: Ending, seats: int) -> list[float]:
    paid = result["winners"] or (range(seats) if is_a_draw(result["outcome"], seats) else ())
    return [1 / len(paid) if seat in paid else 0.0 for seat in range(seats)]


def is_a_draw(outcome: str, seats: int) -> bool:
    """Of a game that nobody has won. The other kind is one that all have lost."""
    return seats > 1 and not re.search("(^|[ _])(los[est]|defeat|fail)", outcome.lower())


def _members(union: object) -> tuple[Any, ...]:
    return get_args(union) or (union,)
