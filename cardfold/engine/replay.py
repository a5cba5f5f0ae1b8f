"""Playing a game from its seed, storing nothing."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import Any

from msgspec.structs import asdict

from cardfold.engine.draft import Draft, game_created
from cardfold.engine.errors import InvalidInput, Problem
from cardfold.engine.events import ENVELOPE, HUMAN, OPEN, SEATING_EVENTS, Event, Move, Seat
from cardfold.engine.game import Game
from cardfold.engine.table import Table, begin, fold, fold_log
from cardfold.engine.values import Json, as_json
from cardfold.engine.views import moves_in

Autopilot = Callable[[Table], tuple[int, Move] | None]

MOVES_AT_ONCE = 32


def only_move(table: Table) -> tuple[int, Move]:
    """The next move of a game without choices."""
    seat = table.to_move[0]
    return seat, table.game.legal_moves(table.state, seat)[0]


class Replay:
    """A game played from a request's body. Its events come lazily, as there can be very many."""

    def __init__(self, game: Game, request: Json, autopilot: Autopilot | None = None) -> None:
        self.moves: Iterable[Json] = request.get("moves") or ()
        self.claimed: Json | None = request.get("result")
        self.plays_itself = request.get("moves") is None and not game.choices
        self.autopilot = autopilot
        seats = [
            Seat(HUMAN if player["kind"] == OPEN else player["kind"], player["name"])
            for player in request["players"]
        ]
        # After the latest move given out, or at `until`.
        self.table = begin(game, game_created(game, request, seats))

    def events(self, until: int | None = None) -> Iterator[Event]:
        """The events up to number `until`, or all."""
        yield self.table.created
        draft = Draft(self.table)
        for _ in self._steps(draft):
            events = draft.take_events()
            if until is not None and draft.table.seq >= until:
                events = events[: until - self.table.seq]
                self.table = fold(self.table, events)
                yield from events
                break
            self.table = draft.table
            yield from events
        result = self.table.result
        if None not in (self.claimed, result) and _given(self.claimed) != _given(result):
            detail = f"The game ends with {json.dumps(result)}, not the given result."
            raise InvalidInput(detail, "result_mismatch")

    def _steps(self, draft: Draft) -> Iterator[None]:
        draft.deal_if_seated()
        yield
        for index, move in enumerate(self.moves):
            draft.listed_move(index, move)
            yield
        while self.plays_itself and draft.table.to_move:
            _play_on(draft)
            yield
        while self.autopilot and draft.table.to_move and (turn := self.autopilot(draft.table)):
            draft.move(*turn)
            yield


def _play_on(draft: Draft) -> None:
    """Some moves of a game without choices. It is quicker to hand their events out together."""
    for _ in range(MOVES_AT_ONCE):
        if not draft.table.to_move:
            return
        draft.move(*only_move(draft.table))


def _given(result: Any) -> Json:
    """In a request, null is the same as absent."""
    return {name: value for name, value in result.items() if value is not None}


def first_difference(game: Game, log: Sequence[Event]) -> str | None:
    """Play a stored game again from its seed and its moves, and say where the events part."""
    stored = [(seq, e) for seq, e in enumerate(log, 1) if not isinstance(e, SEATING_EVENTS)]
    if not stored:
        return None  # still waiting for players
    created = fold_log(game, log[:1]).created
    seats = [{"kind": HUMAN, "name": None}] * len(created.players)
    replay = Replay(game, asdict(created) | {"players": seats, "moves": moves_in(log)})
    played = (event for event in replay.events() if not isinstance(event, SEATING_EVENTS))
    try:
        for numbered, expected in zip_longest(stored, played):
            seq, event = numbered or (len(log) + 1, None)
            if (facts := _facts(event)) != (due := _facts(expected)):
                return f"event {seq} is {json.dumps(facts)}, but plays as {json.dumps(due)}"
    except Problem as problem:
        return problem.detail
    return None


def _facts(event: Event | None) -> Json:
    fields: Json = as_json(event) if event else {}
    return {name: v for name, v in fields.items() if name == "type" or name not in ENVELOPE}
