"""Playing a game from its seed, storing nothing."""

import json
from collections.abc import Callable, Iterable, Iterator
from itertools import zip_longest

from schemas.games import GAMES
from schemas.players import HUMAN, OPEN
from schemas.problems import Problem
from service.games.rules import Event, Json, Move
from service.table.draft import Draft, game_created
from service.table.state import SEATING_EVENTS, Seat, Table, begin, fold
from service.table.views import moves_in

Autopilot = Callable[[Table], tuple[int, Move] | None]


def only_move(table: Table) -> tuple[int, Move]:
    """The next move of a game without choices."""
    seat = table.to_move[0]
    return seat, table.rules.legal_moves(table.state, seat)[0]


class Replay:
    """A game played from a request's body. Its events come lazily, as a War can be very long."""

    def __init__(self, body: Json, autopilot: Autopilot | None = None) -> None:
        self.moves: Iterable[Move] = body.get("moves") or ()
        self.claimed: Json | None = body.get("result")
        plays_itself = body.get("moves") is None and not GAMES[body["game"]].choices
        self.autopilot = only_move if plays_itself else autopilot
        seats = [
            Seat(HUMAN if player["kind"] == OPEN else player["kind"], player["name"])
            for player in body["players"]
        ]
        self._created = game_created(body | {"seed": body["seed"] or ""}, seats)
        self.table = begin(self._created)  # after the latest move given out, or at `until`

    def events(self, until: int | None = None) -> Iterator[Event]:
        """The events up to number `until`, or all."""
        yield self._created
        draft = Draft(self.table)
        for _ in self._steps(draft):
            events = draft.take_events()
            if until is not None and draft.table.seq >= until:
                events = events[: until - self.table.seq]
                self.table = fold(events, self.table)
                yield from events
                break
            self.table = draft.table
            yield from events
        if self.claimed is not None and self.table.result not in (None, self.claimed):
            detail = f"The game ends with {json.dumps(self.table.result)}, not the given result."
            raise Problem("result_mismatch", detail)

    def _steps(self, draft: Draft) -> Iterator[None]:
        draft.deal_if_seated()
        yield
        for index, move in enumerate(self.moves):
            draft.listed_move(index, move)
            yield
        while self.autopilot and not draft.table.finished and (turn := self.autopilot(draft.table)):
            draft.move(*turn)
            yield


def first_difference(log: list[Event]) -> str | None:
    """Play a stored game again from its seed and its moves, and say where the events part."""
    stored = [(seq, e) for seq, e in enumerate(log, 1) if e["type"] not in SEATING_EVENTS]
    if not stored:
        return None  # still waiting for players
    created = log[0]
    seats = [{"kind": HUMAN, "name": None}] * begin(created).setup.seats
    replay = Replay(created | {"players": seats, "moves": list(moves_in(created["game"], log))})
    played = (event for event in replay.events() if event["type"] not in SEATING_EVENTS)
    try:
        for numbered, expected in zip_longest(stored, played):
            seq, event = numbered or (len(log) + 1, {})
            facts = {
                name: event[name] for name in event if name not in ("at", "timed_out", "by_hand")
            }
            if facts != expected:
                return f"event {seq} is {json.dumps(facts)}, but plays as {json.dumps(expected)}"
    except Problem as problem:
        return problem.detail
    return None
