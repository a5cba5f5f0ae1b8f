"""Tables from a view: what a seat cannot see is made up, in a way that fits what it can."""

from typing import Annotated, Literal

import msgspec

from cardfold.engine import limits
from cardfold.engine.draft import game_created
from cardfold.engine.errors import InvalidInput
from cardfold.engine.events import Seat
from cardfold.engine.game import Game
from cardfold.engine.specs import GameSpec
from cardfold.engine.table import Table, begin
from cardfold.engine.values import Json, Value, as_json, replace
from cardfold.engine.views import Viewer, show_position

Count = Annotated[int, msgspec.Meta(ge=0, le=limits.LAST_DEAL)]


class Seen(Value):
    """The part of a view that is read here. The game reads `state`."""

    status: Literal["waiting", "playing", "finished"]
    players: tuple[Seat, ...]
    options: Json
    seat: Count | None
    seq: Count
    turn: Count
    to_move: list[int]
    state: Json
    result: Json | None = None
    deal: Count = 0


def imagined_table(game: Game, view: Json, seed: str) -> Table:
    if not game.can_imagine:
        raise InvalidInput(without_imagine(game, "a view of it gives no position"))
    try:
        seen = msgspec.convert(view, Seen)
        table = _empty_table(game, seen, seed)
        state = game.imagine(table.setup, view)
        to_move = [] if table.finished else game.to_move(state)
        table = replace(table, state=state, to_move=to_move)
        _require_alike(table, seen)
    except InvalidInput:
        raise
    except (ValueError, LookupError, TypeError, ArithmeticError) as why:
        raise InvalidInput(f"No position of {game.name} fits this view: {why}") from why
    return table


def reimagined(table: Table, view: Json, seed: str) -> Table:
    """Another world, for a view that `imagined_table` has checked."""
    setup = replace(table.setup, seed=seed)
    return replace(table, setup=setup, state=table.game.imagine(setup, view))


def without_imagine(game: Game, consequence: str) -> str:
    return (
        f"{game.name} has no `imagine`, so {consequence}. Add `imagine(setup, view)` to it, or "
        "keep its cards in a `cardfold.cards.CardGame`, which has one."
    )


def _empty_table(game: Game, seen: Seen, seed: str) -> Table:
    if seen.status == "waiting":
        raise InvalidInput("There is nothing to imagine before the cards are dealt.")
    if seen.status == "playing" and not seen.to_move:
        raise InvalidInput("This view is from between two events. Take one with a seat to move.")
    if len(seen.players) not in game.seats or (seen.seat or 0) >= len(seen.players):
        raise ValueError(f"it has {len(seen.players)} players, and is of seat {seen.seat}.")
    if (seen.status == "finished") != bool(seen.result):
        raise ValueError("its `result` does not go with its `status`.")
    spec = GameSpec(game=game.id, players=(), seed=seed, options=seen.options)
    table = begin(game, game_created(game, spec, seen.players, deal=seen.deal))
    return replace(table, status=seen.status, seq=seen.seq, turn=seen.turn, result=seen.result)


def _require_alike(table: Table, seen: Seen) -> None:
    if table.to_move != seen.to_move:
        raise ValueError(f"`to_move` comes out as {table.to_move}, not {seen.to_move}.")
    for name, value in as_json(show_position(table, Viewer(seen.seat))["state"]).items():
        if value != (given := seen.state.get(name)):
            raise ValueError(f"`{name}` comes out as {value}, not {given}.")
