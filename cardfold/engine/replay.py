"""Playing a game from its seed, storing nothing."""

import json
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, zip_longest

from cardfold.engine.draft import Draft, game_created
from cardfold.engine.errors import InvalidInput, Problem
from cardfold.engine.events import ENVELOPE, HUMAN, OPEN, SEATING_EVENTS, Event, Seat
from cardfold.engine.game import Game
from cardfold.engine.play import Player, only_move, play
from cardfold.engine.specs import PlayerSpec, Record
from cardfold.engine.table import begin, fold, fold_log
from cardfold.engine.values import Json, as_json, replace
from cardfold.engine.views import moves_in

MOVES_AT_ONCE = 32  # of a game without choices, whose events are quicker to hand out together


class Replay:
    """A record's moves, and then those of any players. Events come lazily: there can be many."""

    def __init__(self, game: Game, record: Record, players: Sequence[Player | None] = ()) -> None:
        seats = [Seat(HUMAN if one.kind == OPEN else one.kind, one.name) for one in record.players]
        plays_itself = record.moves is None and not game.choices
        self.record, self.players = record, [only_move] * len(seats) if plays_itself else players
        self._at_once = MOVES_AT_ONCE if plays_itself else 1
        # After the latest move given out, or at `until`.
        self.table = begin(game, game_created(game, record, seats))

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
        claimed, result = self.record.result, self.table.result
        if claimed is not None and result is not None and _given(claimed) != _given(result):
            detail = f"The game ends with {json.dumps(result)}, not the given result."
            raise InvalidInput(detail, "result_mismatch")

    def _steps(self, draft: Draft) -> Iterator[None]:
        draft.deal_if_seated()
        yield
        for index, move in enumerate(self.record.moves or ()):
            draft.listed_move(index, move)
            yield
        turns = play(draft, self.players)
        while any(self.players) and list(islice(turns, self._at_once)):
            yield


def _given(result: Mapping[str, object]) -> Json:
    """In a request, null is the same as absent."""
    return {name: value for name, value in result.items() if value is not None}


def first_difference(game: Game, log: Sequence[Event]) -> str | None:
    """Play a stored game again from its seed and its moves, and say where the events part."""
    stored = [(seq, e) for seq, e in enumerate(log, 1) if not isinstance(e, SEATING_EVENTS)]
    if not stored:
        return None  # still waiting for players
    created = fold_log(game, log[:1]).created
    record = Record(
        game=game.id,
        players=(PlayerSpec(HUMAN),) * len(created.players),
        seed=created.seed,
        options=created.options,
        layout=created.layout,
        rules=created.rules,
        deal=created.deal,
        moves=tuple(moves_in(log)),
    )
    replay = Replay(game, record)
    played = (event for event in replay.events() if not isinstance(event, SEATING_EVENTS))
    try:
        for numbered, expected in zip_longest(stored, played):
            seq, event = numbered or (len(log) + 1, None)
            if event and replace(event, at=None) == expected:
                continue  # though a set in it may be in another order as JSON
            if (facts := _facts(event)) != (due := _facts(expected)):
                return f"event {seq} is {json.dumps(facts)}, but plays as {json.dumps(due)}"
    except Problem as problem:
        return problem.detail
    return None


def _facts(event: Event | None) -> Json:
    fields: Json = as_json(event) if event else {}
    return {name: v for name, v in fields.items() if name == "type" or name not in ENVELOPE}
