"""Deciding: what a request may do to a table, and the events that come of it."""

from collections.abc import Sequence
from math import ceil
from typing import Self

from cardfold.engine import limits
from cardfold.engine.errors import IllegalMove, Problem, Unusable
from cardfold.engine.events import (
    RANDOM,
    AutoplaySet,
    Event,
    GameCreated,
    GameFinished,
    Move,
    Seat,
    SeatLeft,
    SeatTaken,
)
from cardfold.engine.game import Game
from cardfold.engine.specs import GameSpec, Record
from cardfold.engine.table import Table, begin, evolve
from cardfold.engine.values import Json, as_json, replace


def game_created(game: Game, spec: GameSpec, seats: Sequence[Seat], **facts: object) -> GameCreated:
    """The first event, for a request whose seed is settled, there or among the facts."""
    created = GameCreated(
        rules=spec.rules if isinstance(spec.rules, int) else game.version,
        game=game.id,
        players=tuple(seats),
        seed=spec.seed or "",
        deal=spec.deal if isinstance(spec, Record) else 0,
        options=spec.options,
        layout=spec.layout,
        move_seconds=None,
        listed=False,
        opening=(),
        owner_hash=None,
        commitment=None,
    )
    return replace(created, **facts)


class Draft:
    """Events that are decided but not yet stored, and the table that they lead to.

    A refusal raises a Problem. Without a time, the events have none: that is a replay.
    """

    def __init__(self, table: Table, now: int | None = None) -> None:
        self.table, self.now = table, now
        self.events: list[Event] = []
        self.is_recorded = now is not None  # then it takes no more moves than a record holds

    @classmethod
    def create(cls, game: Game, created: GameCreated, now: int | None = None) -> Self:
        draft = cls(begin(game, replace(created, at=now)), now)
        draft.events.append(draft.table.created)
        draft.deal_if_seated()
        return draft

    def join(self, player: Seat) -> None:
        self._require_unfinished()
        if player.player and player.player in self.table.players:
            raise Problem("already_seated", "This player has a seat at this table already.")
        if not self.table.open_seats:
            raise Problem("game_full", "Every seat is taken. You can still watch.")
        self._add(SeatTaken(self.table.open_seats[0], player))
        self.deal_if_seated()

    def leave(self, seat: int) -> None:
        self._require_unfinished()
        if self.table.status != "waiting":
            raise Problem("already_started", "The cards are dealt, so the seat stays yours.")
        self._add(SeatLeft(seat, self.table.seats[seat].player))

    def start(self, bot: str) -> None:
        self.join(Seat(bot))
        while self.table.open_seats:
            self.join(Seat(bot))

    def deal_if_seated(self) -> None:
        if self.table.open_seats:
            return
        self._add(self.table.game.deal(self.table.setup))
        self._follow_up()
        for index, move in enumerate(self.table.created.opening):
            self.listed_move(index, move)

    def autoplay(self, seat: int, bot: str | None, pause_ms: int = 0) -> None:
        self._require_unfinished()
        self._add(AutoplaySet(seat, bot, pause_ms if bot else 0))

    def require_absent(self, seat: int, absent_ms: int, resumed_at: int) -> None:
        """For that long, and all of it since the service's last outage."""
        self._require_unfinished()
        if (since := self.table.absent_since(seat)) is None:
            raise Problem("not_absent", f"No human owes a move at seat {seat}.")
        wait = ceil((max(since, resumed_at) + absent_ms - (self.now or 0)) / 1000)
        if wait > 0:
            detail = f"Seat {seat} has {wait} s more to move before a bot may stand in."
            raise Problem("not_absent", detail, wait_seconds=wait)

    def move(self, seat: int, move: Move, timed_out: bool = False, by_hand: bool = False) -> None:
        table = self.table
        if seat not in table.to_move:
            self._refuse_mover(seat)
        if self.is_recorded and table.moves >= limits.MOVES and table.game.choices:
            raise Unusable(
                f"Deal {table.setup.deal} of {table.game.name} goes on after {limits.MOVES:,} "
                "moves, the most that a record holds."
            )
        event = table.game.decide(table.state, seat, move)
        if timed_out or (by_hand and table.seats[seat].autoplay):
            event = replace(event, timed_out=timed_out, by_hand=by_hand)
        self._add(event)
        self._follow_up()

    def time_out(self, seat: int, move: Move) -> None:
        """The clock makes a move. If that empties the seat's bank, `random` plays on for it."""
        self.move(seat, move, timed_out=True)
        if seat in self.table.forfeits and not self.table.finished:
            self._add(AutoplaySet(seat, RANDOM))

    def sent_move(self, seat: int, move: Json) -> None:
        """A move as a client sends it, which may name the turn that it is meant for."""
        table, turn = self.table, move.get("turn")
        if table.status == "playing" and turn not in (None, table.turn):
            raise IllegalMove(f"The game is at turn {table.turn}, not {turn}.", "stale_turn")
        if table.created.bank_seconds and seat in table.forfeits and not table.finished:
            raise IllegalMove(f"Seat {seat} has used up its time, and has forfeited.", "forfeited")
        self.move(seat, table.game.move_from(move), by_hand=True)

    def listed_move(self, index: int, move: Json) -> None:
        """A move from a record, where whatever stands in its way makes it illegal."""
        try:
            self.sent_move(move["seat"], move)
        except IllegalMove as why:
            detail = f"Move {index} cannot be made. {why}"
            raise IllegalMove(detail, index=index, errors={f"moves.{index}": [str(why)]}) from None

    def take_events(self) -> list[Event]:
        events, self.events = self.events, []
        return events

    def _require_unfinished(self) -> None:
        if self.table.finished:
            raise IllegalMove("The game is over.", "game_over")

    def _refuse_mover(self, seat: int) -> None:
        self._require_unfinished()
        if self.table.status == "waiting":
            raise IllegalMove("The game starts once every open seat is taken.", "not_started")
        detail = f"Seat {seat} owes no move. The seats to move are {self.table.to_move}."
        raise IllegalMove(detail, "not_your_turn")

    def _follow_up(self) -> None:
        game, setup, left = self.table.game, self.table.setup, limits.FOLLOW_UPS
        while (event := game.follow_up(setup, self.table.state)) is not None:
            if isinstance(event, GameFinished):
                return self._add(GameFinished(as_json(event.result)))  # as it will be read back
            self._add(event)
            if not (left := left - 1):
                raise _in_a_loop(game, event)
        if not self.table.to_move:
            raise _stuck(game)
        return None

    def _add(self, event: Event) -> None:
        if self.now is not None:
            event = replace(event, at=self.now)
        self.events.append(event)
        self.table = evolve(self.table, event)


class Sketch:
    """Like a draft, for a dealt game of bots that nobody will read: with no events or clocks."""

    def __init__(self, table: Table) -> None:
        self.table = table

    def move(self, seat: int, move: Move) -> None:
        table = self.table
        game, setup, seq = table.game, table.setup, table.seq + 1
        state = game.evolve(table.state, game.decide(table.state, seat, move))
        while (event := game.follow_up(setup, state)) is not None:
            if type(event) is GameFinished:
                ended = {"status": "finished", "result": as_json(event.result)}
                self.table = replace(table, state=state, to_move=[], **ended)
                return
            state, seq = game.evolve(state, event), seq + 1
            if seq - table.seq > limits.FOLLOW_UPS:
                raise _in_a_loop(game, event)
        if not (to_move := game.to_move(state)):
            raise _stuck(game)
        turn = table.turn + (len(table.to_move) == 1)
        self.table = replace(table, state=state, to_move=to_move, seq=seq, turn=turn)


def _in_a_loop(game: Game, event: Event) -> Unusable:
    return Unusable(f"{game.name} is in a loop: `follow_up` keeps giving {type(event).__name__}.")


def _stuck(game: Game) -> Unusable:
    return Unusable(f"{game.name} is stuck: nobody is to move, and nothing follows up.")
