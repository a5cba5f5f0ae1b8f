"""A table: seats, turns and clocks around any game. Its state is only ever a fold over events."""

from collections.abc import Iterable, Sequence
from math import ceil
from typing import Any, Literal

from cardfold.engine.errors import require_known
from cardfold.engine.events import (
    HUMAN,
    OPEN,
    AutoplaySet,
    Ending,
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
    acted_at: tuple[int, ...]  # each seat's last move, the clock's aside, or its taking back
    to_move: list[int]
    status: Literal["waiting", "playing", "finished"] = "waiting"
    seq: int = 1
    turn: int = 1
    moves: int = 0
    turn_began_at: int = 0
    attended_turn: int = 0  # the last in which a human moved, or set autoplay
    awaiting_turn: int = 0  # the last in which a move was made while one of `awaited` owed theirs
    late: tuple[int, ...] = ()  # the seats that have run out of time since they last acted
    result: Ending | None = None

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
    def players(self) -> list[str | None]:
        """For each seat, the id of any registered one."""
        return [seat.player for seat in self.seats]

    @property
    def faults(self) -> list[int]:
        """In a game with banks of time: each seat's moves that the clock made."""
        most = ceil((self.created.bank_seconds or 0) / (self.created.move_seconds or 1))
        return [min(moves, most) for moves in self.stand_in_moves]

    @property
    def banks(self) -> list[int]:
        """The seconds left in each, if there are any."""
        bank, cost = self.created.bank_seconds, self.created.move_seconds or 0
        return [max(0, bank - cost * faults) for faults in self.faults] if bank else []

    @property
    def forfeits(self) -> list[int]:
        return [seat for seat, left in enumerate(self.banks) if not left]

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
        # A deadline that was shown holds for the whole turn, though the awaited come sooner.
        is_awaiting = self.turn == self.awaiting_turn or set(self.awaited) & set(self.to_move)
        grace = self.created_at + self.created.grace_ms if is_awaiting else 0
        return max(self.turn_began_at, grace) + 1000 * seconds

    @property
    def paused_until(self) -> int:
        """Bots alone would end a game at once, so a stand-in may ask them to take their time."""
        paced = [seat for seat in self.to_move if self.seats[seat].pause_ms]
        if not (paced and self.in_background and self.to_move == self.bots_to_move):
            return 0
        return max(self.acted_at[seat] + self.seats[seat].pause_ms for seat in paced)

    def absent_since(self, seat: int) -> int | None:
        """None unless a human owes a move there, or has left their last one to the clock."""
        if self.seats[seat].bot:
            return None
        if seat in self.late:
            return self.acted_at[seat]
        return max(self.acted_at[seat], self.turn_began_at) if seat in self.to_move else None

    def legal_moves(self, seat: int | None) -> Sequence[Move]:
        if seat is None or seat not in self.to_move:
            return []
        return self.game.legal_moves(self.state, seat)


def begin(game: Game, created: GameCreated) -> Table:
    """The table after its first event."""
    require_known(created.rules, game.version, "rules version")
    return Table(
        game,
        game.set_up(created, created.deal),
        created,
        game.state_type(),
        seats=created.players,
        stand_in_moves=(0,) * len(created.players),
        awaited=created.awaited,
        acted_at=(0,) * len(created.players),
        to_move=[],
    )


def evolve(table: Table, event: Event) -> Table:
    return fold(table, (event,))


def fold(table: Table, events: Iterable[Event]) -> Table:
    """What most events change is kept apart until the end, as a table is slow to copy."""
    evolve_state, who_moves = table.game.evolve, table.game.to_move
    state, to_move, seq, acted = table.state, table.to_move, table.seq, [*table.acted_at]
    turn, moves, began, attended = table.turn, table.moves, table.turn_began_at, table.attended_turn
    for event in events:
        seq += 1
        if isinstance(event, MoveEvent):
            mover, moves = table.seats[event.seat], moves + 1
            if event.timed_out or (mover.autoplay and not event.by_hand):
                table = _count_stand_in(table, event)
            elif mover.kind == HUMAN:
                attended = turn
                table = _no_longer_late(table, event.seat) if table.late else table
            if not event.timed_out:
                acted[event.seat] = event.at or 0
            if table.awaited and set(table.awaited) & set(to_move):
                table = replace(table, awaited=_but(table.awaited, event.seat), awaiting_turn=turn)
            if len(to_move) == 1:
                turn, began = turn + 1, event.at or 0
        elif (kind := type(event)) in _OWN_EVENTS:
            if isinstance(event, AutoplaySet):
                attended = turn
                if not event.bot:
                    acted[event.seat] = event.at or 0
                    began = (event.at or 0) if _was_paused(table, event.seat) else began
            table = _evolve_own(table, event)
            to_move = [] if kind is GameFinished else to_move
            continue
        elif table.status == "waiting":
            table, began = replace(table, status="playing"), event.at or 0
            acted = [began] * len(acted)
        state = evolve_state(state, event)
        to_move = who_moves(state)
    return replace(
        table,
        state=state,
        to_move=to_move,
        seq=seq,
        turn=turn,
        moves=moves,
        turn_began_at=began,
        attended_turn=attended,
        acted_at=tuple(acted),
    )


def _evolve_own(table: Table, event: Event) -> Table:
    match event:
        case SeatTaken(seat, player):
            return _with_player(table, seat, player)
        case SeatLeft(seat):
            return _with_player(table, seat, Seat(OPEN))
        case AutoplaySet(seat, bot, pause_ms):
            player = replace(table.seats[seat], autoplay=bot, pause_ms=pause_ms)
            return _with_player(_no_longer_late(table, seat), seat, player)
    assert isinstance(event, GameFinished)
    return replace(table, status="finished", result=event.result)


def _with_player(table: Table, seat: int, player: Seat) -> Table:
    return replace(table, seats=with_seat(table.seats, seat, player))


def _count_stand_in(table: Table, move: MoveEvent) -> Table:
    seat, counts = move.seat, table.stand_in_moves
    late = (*_but(table.late, seat), seat) if move.timed_out else table.late
    return replace(table, stand_in_moves=with_seat(counts, seat, counts[seat] + 1), late=late)


def _was_paused(table: Table, seat: int) -> bool:
    """Then no clock was running, and it starts when the seat is taken back."""
    return table.seats[seat].pause_ms > 0 and all(player.bot for player in table.seats)


def _no_longer_late(table: Table, seat: int) -> Table:
    return replace(table, late=_but(table.late, seat))


def _but(seats: tuple[int, ...], seat: int) -> tuple[int, ...]:
    return tuple(other for other in seats if other != seat)


def fold_log(game: Game, log: Iterable[Event]) -> Table:
    """From a game's first event on."""
    events = iter(log)
    if not isinstance(created := next(events, None), GameCreated):
        raise ValueError("A log begins with game_created.")
    return fold(begin(game, created), events)
