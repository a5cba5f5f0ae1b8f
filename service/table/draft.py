"""Deciding: what a request may do to a table, and the events that come of it."""

from collections.abc import Sequence
from math import ceil
from typing import Self

from msgspec import to_builtins

from schemas.limits import RULES_VERSION
from schemas.problems import Problem
from service.games.rules import Event, IllegalMove, Json, Move
from service.table.state import Seat, Table, begin, evolve


def game_created(body: Json, seats: Sequence[Seat], **facts: object) -> Event:
    """The first event, for a request whose seed is settled."""
    if not body.get("allow_autoplay", True):
        facts["allow_autoplay"] = False
    return {
        "type": "game_created",
        "rules": RULES_VERSION,
        "game": body["game"],
        "players": to_builtins(list(seats)),
        "seed": body["seed"],
        "deal": body["deal"],
        "options": body["options"],
        "layout": body["layout"],
        "move_seconds": body.get("move_seconds"),
        "listed": body.get("listed", False),
        "opening": [],
        "owner_hash": None,
        "commitment": None,
    } | facts


class Draft:
    """Events that are decided but not yet stored, and the table that they lead to.

    A refusal raises a Problem. Without a time, the events have none: that is a replay.
    """

    def __init__(self, table: Table, now: int | None = None) -> None:
        self.table, self.now = table, now
        self.events: list[Event] = []

    @classmethod
    def create(cls, created: Event, now: int | None = None) -> Self:
        created = created if now is None else created | {"at": now}
        draft = cls(begin(created), now)
        draft.events.append(created)
        draft.deal_if_seated()
        return draft

    def join(self, player: Seat) -> None:
        self._require_unfinished()
        if not self.table.open_seats:
            raise Problem("game_full", "Every seat is taken. You can still watch.")
        seat = self.table.open_seats[0]
        self._add({"type": "seat_taken", "seat": seat, "player": to_builtins(player)})
        self.deal_if_seated()

    def leave(self, seat: int) -> None:
        self._require_unfinished()
        if self.table.status != "waiting":
            raise Problem("already_started", "The cards are dealt, so the seat stays yours.")
        self._add({"type": "seat_left", "seat": seat})

    def start(self, bot: str) -> None:
        self.join(Seat(bot))
        while self.table.open_seats:
            self.join(Seat(bot))

    def deal_if_seated(self) -> None:
        if self.table.open_seats:
            return
        opening = self.table.opening
        self._add(self.table.rules.deal(self.table.setup))
        for index, move in enumerate(opening):
            self.listed_move(index, move)

    def autoplay(self, seat: int, bot: str | None) -> None:
        self._require_unfinished()
        self._add({"type": "autoplay_set", "seat": seat, "bot": bot})

    def stand_in(self, seat: int, bot: str, absent_ms: int) -> None:
        """Give a bot the seat of a human who has owed a move for that long."""
        self._require_unfinished()
        if seat not in self.table.to_move or self.table.seats[seat].bot:
            raise Problem("not_absent", f"No human owes a move at seat {seat}.")
        wait = ceil((self.table.turn_began_at + absent_ms - (self.now or 0)) / 1000)
        if wait > 0:
            detail = f"Seat {seat} has {wait} s more to move before a bot may stand in."
            raise Problem("not_absent", detail, wait_seconds=wait)
        self.autoplay(seat, bot)

    def move(self, seat: int, move: Move, timed_out: bool = False, by_hand: bool = False) -> None:
        self._require_turn(seat, move.get("turn"))
        try:
            event = self.table.rules.decide(self.table.state, seat, move)
        except IllegalMove as reason:
            raise Problem("illegal_move", str(reason)) from None
        if by_hand and self.table.seats[seat].autoplay:
            event["by_hand"] = True
        self._add(event | {"timed_out": True} if timed_out else event)
        self._follow_up()

    def listed_move(self, index: int, move: Move) -> None:
        """A move from a record, where whatever stands in its way makes it illegal."""
        try:
            self.move(move["seat"], move, by_hand=True)
        except Problem as problem:
            detail = f"Move {index} cannot be made. {problem.detail}"
            errors = {f"moves.{index}": [problem.detail]}
            raise Problem("illegal_move", detail, index=index, errors=errors) from None

    def take_events(self) -> list[Event]:
        events, self.events = self.events, []
        return events

    def _require_unfinished(self) -> None:
        if self.table.finished:
            raise Problem("game_over", "The game is over.")

    def _require_turn(self, seat: int, turn: int | None) -> None:
        self._require_unfinished()
        table = self.table
        if table.status == "waiting":
            raise Problem("not_started", "The game starts once every open seat is taken.")
        if turn not in (None, table.turn):
            raise Problem("stale_turn", f"The game is at turn {table.turn}, not {turn}.")
        if seat not in table.to_move:
            detail = f"Seat {seat} owes no move. The seats to move are {table.to_move}."
            raise Problem("not_your_turn", detail)

    def _follow_up(self) -> None:
        rules, setup = self.table.rules, self.table.setup
        while not self.table.finished and (event := rules.follow_up(setup, self.table.state)):
            self._add(event)

    def _add(self, event: Event) -> None:
        if self.now is not None:
            event["at"] = self.now
        self.events.append(event)
        self.table = evolve(self.table, event)
