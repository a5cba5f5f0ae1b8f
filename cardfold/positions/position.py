"""A game at one moment."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self, SupportsIndex

from cardfold.engine import Event, Json
from cardfold.engine.draft import Draft
from cardfold.engine.errors import InvalidInput
from cardfold.engine.snapshot import decode_snapshot, encode_snapshot
from cardfold.engine.table import Table, fold_log
from cardfold.engine.values import as_json, encode
from cardfold.engine.views import Viewer, local_view, moves_in, show_event, show_record
from cardfold.lookup import GameLike, load_game, reference_to
from cardfold.positions.playing import PlayerLike, make_move, play_out, seat_at


class History(NamedTuple):
    """A log that shares its beginning with those of other positions."""

    earlier: "History | None"
    latest: Sequence[Event]


class Position:
    """From `deal`, `replay` or `imagine`. It never changes, and all that it gives is a copy."""

    __slots__ = ("_history", "_table")

    def __init__(self, table: Table, history: History | None) -> None:
        self._table, self._history = table, history  # an imagined position has no history

    @property
    def to_move(self) -> list[int]:
        """The seats that owe a move, which they may make in any order."""
        return list(self._table.to_move)

    @property
    def finished(self) -> bool:
        return self._table.finished

    @property
    def result(self) -> Json | None:
        """None until the end."""
        result: Json | None = as_json(self._table.result)
        return result

    def legal_moves(self, seat: SupportsIndex) -> list[Json]:
        """Empty unless the seat is to move."""
        moves: list[Json] = as_json(self._table.legal_moves(seat_at(self._table, seat)))
        return moves

    def view(self, seat: SupportsIndex | None = None) -> Json:
        """What the service would show that seat, or a spectator."""
        view = local_view(self._table, self._seat_or_none(seat))
        return view if self._history else view | {"seed": None}

    def play(self, seat: SupportsIndex, move: Mapping[str, object]) -> "Position":
        """The position after a move and all that follows from it. Raises IllegalMove."""
        draft = Draft(self._table)
        make_move(draft, seat, move)
        return Position(draft.table, self._history and History(self._history, draft.events))

    def play_out(self, players: Sequence[PlayerLike]) -> Json:
        """The result if these play on, one for each seat: bots' names, or `choose(view, rng)`."""
        result: Json = as_json(play_out(self._table, players))
        return result

    def payoffs(self, result: Json) -> list[float]:
        """What each seat gets for a result of this game: its own, or one of `play_out`."""
        return self._table.game.payoffs_at(result, self._table.setup.seats)

    def events(self, seat: SupportsIndex | None = None) -> list[Json]:
        """With open cards, or only what one seat saw of them."""
        viewer = Viewer(self._seat_or_none(seat), open_cards=seat is None)
        events: list[Json] = as_json(
            [show_event(seq, event, viewer) for seq, event in enumerate(self._log(), 1)]
        )
        return events

    def record(self) -> Json:
        """What `replay` needs to come back here. Before the end, it is a record cut short."""
        record = show_record(self._table, log := self._log())
        if not self.finished:  # or a game without choices would play on
            record["moves"] = moves_in(log)
        copy: Json = as_json(record)
        return copy

    def __repr__(self) -> str:
        table, setup = self._table, self._table.setup
        origin = f"seed {setup.seed!r}, deal {setup.deal}" if self._history else "imagined"
        now = f"turn {table.turn}, to move {table.to_move}"
        if result := table.result:
            now = f"{result['outcome']} in round {result['rounds']}, winners {result['winners']}"
        return f"<Position of {table.game.name} for {setup.seats}, {origin}: {now}>"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Position):
            return NotImplemented
        return self._table == other._table and self._stored() == other._stored()

    def __hash__(self) -> int:
        return hash((self._table.setup.seed, self._table.setup.deal, encode(self._table.state)))

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> tuple[object, ...]:
        return _unpickle, (reference_to(self._table.game), self._stored())

    def _stored(self) -> list[bytes] | bytes:
        """Its events if it has any, since every later release can read those."""
        return list(map(encode, self._log())) if self._history else encode_snapshot(self._table)

    def _seat_or_none(self, seat: SupportsIndex | None) -> int | None:
        return None if seat is None else seat_at(self._table, seat)

    def _log(self) -> list[Event]:
        if not (history := self._history):
            raise InvalidInput("An imagined position has no history, so no events and no record.")
        parts = []
        while history:
            parts.append(history.latest)
            history = history.earlier
        return [event for part in reversed(parts) for event in part]


def _unpickle(reference: GameLike, stored: list[bytes] | bytes) -> Position:
    game = load_game(reference)
    if isinstance(stored, bytes):
        return Position(decode_snapshot(game, stored), None)
    log = list(map(game.decode_event, stored))
    return Position(fold_log(game, log), History(None, log))
