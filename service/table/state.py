"""The state of a table, which is only ever a fold over its events."""

from collections.abc import Iterable
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from schemas.limits import FORMAT
from schemas.players import BOTS, HUMAN, OPEN
from service.games import RULES
from service.games.cards import with_seat
from service.games.rules import Event, Json, Move, Rules, Setup

SEATING_EVENTS = ("game_created", "seat_taken", "seat_left", "autoplay_set")
UNATTENDED_TURNS = 12  # more than a human who is still in a game ever sits out


class Seat(Struct, frozen=True, omit_defaults=True):
    kind: str
    name: str | None = None
    token_hash: str | None = None
    autoplay: str | None = None

    @property
    def bot(self) -> str | None:
        return self.kind if self.kind in BOTS else self.autoplay


class Table(Struct, frozen=True, omit_defaults=True):
    setup: Setup
    seats: tuple[Seat, ...]
    state: Any  # the State of the game's rules
    owner_hash: str | None = None
    commitment: str | None = None
    move_seconds: int | None = None
    listed: bool = False
    opening: tuple[Move, ...] = ()  # the moves that a fork starts with, kept until the deal
    opening_moves: tuple[int, ...] = ()
    allow_autoplay: bool = True
    stand_in_moves: tuple[int, ...] = ()
    awaited: tuple[int, ...] = ()  # the humans who have yet to come to a rematch
    awaited_until: int = 0
    format: int = FORMAT  # the oldest that holds this game
    status: str = "waiting"
    seq: int = 1
    turn: int = 1
    attended_turn: int = 0  # the last in which a human moved, or set autoplay
    created_at: int = 0  # times are in milliseconds since 1970
    turn_began_at: int = 0
    result: Json | None = None

    @property
    def rules(self) -> Rules:
        return RULES[self.setup.game]

    @property
    def finished(self) -> bool:
        return self.status == "finished"

    @property
    def open_seats(self) -> list[int]:
        return [number for number, seat in enumerate(self.seats) if seat.kind == OPEN]

    @property
    def to_move(self) -> list[int]:
        return self.rules.to_move(self.state) if self.status == "playing" else []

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
        if self.move_seconds is None or self.to_move == self.bots_to_move:
            return None
        grace = self.awaited_until if set(self.awaited) & set(self.to_move) else 0
        return max(self.turn_began_at, grace) + 1000 * self.move_seconds

    def legal_moves(self, seat: int | None) -> list[Move]:
        if seat is None or seat not in self.to_move:
            return []
        return self.rules.legal_moves(self.state, seat)


def begin(created: Event) -> Table:
    """The table after its first event."""
    game, seats = created["game"], tuple(Seat(**player) for player in created["players"])
    setup = Setup(
        game, len(seats), created["seed"], created["deal"], created["options"], created["layout"]
    )
    movers = [move["seat"] for move in created["opening"]]
    return Table(
        setup,
        seats,
        RULES[game].State(),
        owner_hash=created["owner_hash"],
        commitment=created["commitment"],
        move_seconds=created["move_seconds"],
        listed=created["listed"],
        opening=tuple(created["opening"]),
        opening_moves=tuple(movers.count(seat) for seat in range(len(seats))),
        allow_autoplay=created.get("allow_autoplay", True),
        stand_in_moves=(0,) * len(seats),
        awaited=tuple(created.get("awaited", ())),
        awaited_until=created.get("at", 0) + created.get("grace_ms", 0),
        format=FORMAT if created.get("allow_autoplay", True) else 2,
        created_at=created.get("at", 0),
    )


def evolve(table: Table, event: Event) -> Table:
    seq, rules = table.seq + 1, table.rules
    match event["type"]:
        case "seat_taken":
            seats = with_seat(table.seats, event["seat"], Seat(**event["player"]))
            return replace(table, seq=seq, seats=seats)
        case "seat_left":
            seats = with_seat(table.seats, event["seat"], Seat(OPEN))
            return replace(table, seq=seq, seats=seats, format=2)
        case "autoplay_set":
            seat = replace(table.seats[event["seat"]], autoplay=event["bot"])
            seats = with_seat(table.seats, event["seat"], seat)
            return replace(table, seq=seq, seats=seats, attended_turn=table.turn)
        case "game_finished":
            return replace(table, seq=seq, status="finished", result=event["result"])
    state, at = rules.evolve(table.state, event), event.get("at", 0)
    if event["type"] == "dealt":
        return replace(table, seq=seq, state=state, status="playing", opening=(), turn_began_at=at)
    if event["type"] in rules.MOVES:
        table = _note_mover(table, event)
    if event["type"] in rules.MOVES and len(rules.to_move(table.state)) == 1:
        return replace(table, seq=seq, state=state, turn=table.turn + 1, turn_began_at=at)
    return replace(table, seq=seq, state=state)


def _note_mover(table: Table, move: Event) -> Table:
    seat = move["seat"]
    if "timed_out" in move or (table.seats[seat].autoplay and "by_hand" not in move):
        counts = with_seat(table.stand_in_moves, seat, table.stand_in_moves[seat] + 1)
        table = replace(table, stand_in_moves=counts)
    elif table.seats[seat].kind == HUMAN:
        table = replace(table, attended_turn=table.turn)
    if seat in table.awaited:
        table = replace(table, awaited=tuple(other for other in table.awaited if other != seat))
    return table


def fold(events: Iterable[Event], table: Table | None = None) -> Table:
    events = iter(events)
    table = table or begin(next(events))
    for event in events:
        table = evolve(table, event)
    return table
