"""A table: seats, turns and clocks around any game. Its state is only ever a fold over events."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal

from msgspec.structs import asdict

from cardfold.engine.errors import require_known
from cardfold.engine.events import (
    HUMAN,
    OPEN,
    AutoplaySet,
    Event,
    GameCreated,
    GameFinished,
    Move,
    MoveEvent,
    Seat,
    SeatLeft,
    SeatTaken,
)
from cardfold.engine.game import Game, Setup
from cardfold.engine.limits import NEWEST_FORMAT
from cardfold.engine.values import Value, replace, with_seat

UNATTENDED_TURNS = 12  # more than a human who is still in a game ever sits out
_OWN_EVENTS = frozenset((SeatTaken, SeatLeft, AutoplaySet, GameFinished))


class Table(Value):
    game: Game
    setup: Setup
    created: GameCreated
    state: Any  # the game's
    seats: tuple[Seat, ...]
    stand_in_moves: tuple[int, ...]
    awaited: tuple[int, ...]  # the humans who have yet to come to a rematch
    format: int  # the oldest that holds this game
    to_move: list[int]
    status: Literal["waiting", "playing", "finished"] = "waiting"
    seq: int = 1
    turn: int = 1
    turn_began_at: int = 0
    attended_turn: int = 0  # the last in which a human moved, or set autoplay
    result: Mapping[str, Any] | None = None

    @property
    def finished(self) -> bool:
        return self.status == "finished"

    @property
    def created_at(self) -> int:
        return self.created.at or 0

    @property
    def open_seats(self) -> list[int]:
        return [number for number, seat in enumerate(self.seats) if seat.kind == OPEN]

    @property
    def bots_to_move(self) -> list[int]:
        return [seat for seat in self.to_move if self.seats[seat].bot]

    @property
    def in_background(self) -> bool:
        """No human waits on this game: it has none, or they are out of it, or have gone."""
        has_humans = any(seat.kind == HUMAN and not seat.autoplay for seat in self.seats)
        return not has_humans or self.turn - self.attended_turn > UNATTENDED_TURNS

    @property
    def deadline(self) -> int | None:
        seconds = self.created.move_seconds
        if seconds is None or self.to_move == self.bots_to_move:
            return None
        is_awaiting = set(self.awaited) & set(self.to_move)
        grace = self.created_at + self.created.grace_ms if is_awaiting else 0
        return max(self.turn_began_at, grace) + 1000 * seconds

    def legal_moves(self, seat: int | None) -> Sequence[Move]:
        if seat is None or seat not in self.to_move:
            return []
        return self.game.legal_moves(self.state, seat)


def begin(game: Game, created: GameCreated) -> Table:
    """The table after its first event."""
    require_known(created.rules, game.version, "rules version")
    return Table(
        game,
        game.set_up(asdict(created), created.deal),
        created,
        game.state_type(),
        seats=created.players,
        stand_in_moves=(0,) * len(created.players),
        awaited=created.awaited,
        format=game.format_with(s.bot for s in created.players)
        if created.allow_autoplay
        else NEWEST_FORMAT,
        to_move=[],
    )


def evolve(table: Table, event: Event) -> Table:
    return fold(table, (event,))


def fold(table: Table, events: Iterable[Event]) -> Table:
    """What most events change is kept apart until the end, as a table is slow to copy."""
    evolve_state, who_moves = table.game.evolve, table.game.to_move
    state, to_move, seq = table.state, table.to_move, table.seq
    turn, began, attended = table.turn, table.turn_began_at, table.attended_turn
    for event in events:
        seq += 1
        if isinstance(event, MoveEvent):
            mover = table.seats[event.seat]
            if event.timed_out or (mover.autoplay and not event.by_hand):
                table = _count_stand_in(table, event.seat)
            elif mover.kind == HUMAN:
                attended = turn
            if event.seat in table.awaited:
                table = replace(table, awaited=tuple(s for s in table.awaited if s != event.seat))
            if len(to_move) == 1:
                turn, began = turn + 1, event.at or 0
        elif (kind := type(event)) in _OWN_EVENTS:
            table = _evolve_own(table, event)
            attended = turn if kind is AutoplaySet else attended
            to_move = [] if kind is GameFinished else to_move
            continue
        elif table.status == "waiting":
            table, began = replace(table, status="playing"), event.at or 0
        state = evolve_state(state, event)
        to_move = who_moves(state)
    return replace(
        table,
        state=state,
        to_move=to_move,
        seq=seq,
        turn=turn,
        turn_began_at=began,
        attended_turn=attended,
    )


def _evolve_own(table: Table, event: Event) -> Table:
    match event:
        case SeatTaken(seat, player):
            return _with_player(table, seat, player)
        case SeatLeft(seat):
            seats = with_seat(table.seats, seat, Seat(OPEN))
            return replace(table, seats=seats, format=NEWEST_FORMAT)
        case AutoplaySet(seat, bot):
            return _with_player(table, seat, replace(table.seats[seat], autoplay=bot))
    assert isinstance(event, GameFinished)
    return replace(table, status="finished", result=event.result)


def _with_player(table: Table, seat: int, player: Seat) -> Table:
    needed = max(table.format, table.game.format_with([player.bot]))
    return replace(table, seats=with_seat(table.seats, seat, player), format=needed)


def _count_stand_in(table: Table, seat: int) -> Table:
    counts = table.stand_in_moves
    return replace(table, stand_in_moves=with_seat(counts, seat, counts[seat] + 1))


def fold_log(game: Game, log: Iterable[Event]) -> Table:
    """From a game's first event on."""
    events = iter(log)
    if not isinstance(created := next(events, None), GameCreated):
        raise ValueError("A log begins with game_created.")
    return fold(begin(game, created), events)
