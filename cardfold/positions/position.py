"""A game at one moment."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple, Self, SupportsIndex, cast

from cardfold import compiled, own_games
from cardfold.engine import Draft, Event, IllegalMove, InvalidInput, Json, Table, as_json, invalid
from cardfold.engine.events import Ending
from cardfold.engine.play import played_out
from cardfold.engine.snapshot import decode_snapshot, encode_snapshot
from cardfold.engine.table import fold_log
from cardfold.engine.values import encode
from cardfold.engine.views import Viewer, local_view, moves_in, show_event, show_record
from cardfold.games import BUILT_IN
from cardfold.input.base import read
from cardfold.input.fields import Integer, read_field
from cardfold.input.from_python import as_sent
from cardfold.input.moves import load_move
from cardfold.input.players import read_bot
from cardfold.lookup import GameLike, load_game
from cardfold.players import built_in
from cardfold.players.function import Choose, Function

PlayerLike = str | Choose  # a built-in bot's name, or a function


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
        return cast(Json | None, as_json(self._table.result))

    def legal_moves(self, seat: SupportsIndex) -> list[Json]:
        """Empty unless the seat is to move."""
        return cast(list[Json], as_json(self._table.legal_moves(self._seat(seat))))

    def view(self, seat: SupportsIndex | None = None) -> Json:
        """What the service would show that seat, or a spectator."""
        view = local_view(self._table, None if seat is None else self._seat(seat))
        return view if self._history else view | {"seed": None}

    def play(self, seat: SupportsIndex, move: Mapping[str, object]) -> "Position":
        """The position after a move and all that follows from it. Raises IllegalMove."""
        try:
            mover = self._seat(seat)
            sent = read(partial(load_move, self._table.game), as_sent(move))
        except InvalidInput as why:
            raise IllegalMove(why.detail, why.code, **why.extra) from None
        if sent.get("seat", mover) != mover:
            raise IllegalMove(f"This move names seat {sent['seat']}, but seat {mover} makes it.")
        (draft := Draft(self._table)).sent_move(mover, sent)
        return Position(draft.table, self._history and History(self._history, draft.events))

    def play_out(self, players: Sequence[PlayerLike]) -> Json:
        """The result if these play on, one for each seat: bots' names, or `choose(view, rng)`."""
        game, seats = self._table.game, self._table.setup.seats
        if isinstance(players, str) or not hasattr(players, "__len__") or len(players) != seats:
            raise invalid({"players": [f"Must list a bot for each of the {seats} seats."]})
        lineup = [
            one if callable(one) or one in game.bots else read_bot(game, f"players.{n}", one)
            for n, one in enumerate(players)
        ]
        return cast(Json, as_json(play_out(self._table, lineup)))

    def payoffs(self, result: Json) -> list[float]:
        """What each seat gets for a result of this game: its own, or one of `play_out`."""
        return self._table.game.payoffs_at(result, self._table.setup.seats)

    def events(self, seat: SupportsIndex | None = None) -> list[Json]:
        """With open cards, or only what one seat saw of them."""
        viewer = Viewer(open_cards=True) if seat is None else Viewer(self._seat(seat))
        shown = [show_event(seq, event, viewer) for seq, event in enumerate(self._log(), 1)]
        return cast(list[Json], as_json(shown))

    def record(self) -> Json:
        """What `replay` needs to come back here. Before the end, it is a record cut short."""
        record = show_record(self._table, log := self._log())
        if not self.finished:  # or a game without choices would play on
            record["moves"] = moves_in(log)
        return cast(Json, as_json(record))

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
        source = own_games.source_of(game := self._table.game)
        reference = game.id if game in BUILT_IN else source if own_games.is_file(source) else game
        return _unpickle, (reference, self._stored())

    def _stored(self) -> list[bytes] | bytes:
        """Its events if it has any, since every later release can read those."""
        return list(map(encode, self._log())) if self._history else encode_snapshot(self._table)

    def _seat(self, seat: SupportsIndex) -> int:
        if type(seat) is int and 0 <= seat < self._table.setup.seats:
            return seat
        return read_field("seat", Integer(0, self._table.setup.seats - 1), seat)

    def _log(self) -> list[Event]:
        if not (history := self._history):
            raise InvalidInput("An imagined position has no history, so no events and no record.")
        parts = []
        while history:
            parts.append(history.latest)
            history = history.earlier
        return [event for part in reversed(parts) for event in part]


def play_out(table: Table, lineup: Sequence[PlayerLike]) -> Ending | None:
    game = table.game
    bots = [player for player in lineup if player in game.bots]
    if game.kernel and len(bots) == len(lineup) and not table.finished:
        return compiled.load(game.kernel).play_out(table, list(map(game.bots.index, bots)))
    return on_the_rules(table, lineup)


def on_the_rules(table: Table, lineup: Sequence[PlayerLike]) -> Ending | None:
    players = [built_in(one) if isinstance(one, str) else Function(one) for one in lineup]
    return played_out(table, players).result


def _unpickle(reference: GameLike, stored: list[bytes] | bytes) -> Position:
    game = load_game(reference)
    if isinstance(stored, bytes):
        return Position(decode_snapshot(game, stored), None)
    log = list(map(game.decode_event, stored))
    return Position(fold_log(game, log), History(None, log))
