"""Random games to try the claims on."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from random import Random
from typing import Any, Literal, NamedTuple, Union

from cardfold.engine import Event, Game, Json, Move
from cardfold.engine.draft import Draft
from cardfold.engine.errors import InvalidInput
from cardfold.engine.replay import Replay
from cardfold.engine.shapes import Shape, fields_of
from cardfold.engine.table import Table
from cardfold.engine.values import as_json
from cardfold.input.base import instance, read
from cardfold.input.requests import ReplayRequest

MOST_MOVES = 20_000
SHORT_GAMES = (5, 120)  # rounds, where an option limits them
SPAN = 12  # of the values tried for a number


class Broken(Exception):
    """A claim does not hold. The message says how."""


class Sample(NamedTuple):
    game: Game
    request: Json
    events: list[Event]
    tables: list[Table]  # before each move, and at the end
    states: list[Any]  # as JSON, of each of those tables when it was new
    chance: Random


def any_value(shape: Shape, chance: Random) -> Any:
    kind, said = shape.kind, shape.said
    if kind is Union:
        return any_value(chance.choice(shape.args), chance)
    if kind is int:
        low = said.get("ge", min(0, said.get("le", 0)))
        return chance.randint(low, min(said.get("le", low + SPAN), low + 4 * SPAN))
    if kind is list:
        fewest = said.get("min_length", 0)
        length = chance.randint(fewest, min(said.get("max_length", fewest + 3), fewest + 3))
        return [any_value(shape.args[0], chance) for _ in range(length)]
    if shape.has_fields:
        return {name: any_value(field, chance) for name, field in fields_of(kind).items()}
    return chance.choice(shape.args if kind is Literal else (True, False) if kind is bool else "?")


def any_request(game: Game, seats: int, chance: Random) -> Json:
    """Options that the game refuses together are drawn again, and in the end left out."""
    body = {"game": game.id, "players": seats, "seed": str(chance.getrandbits(32))}
    shapes = fields_of(game.options)
    limit = {game.round_limit: chance.choice(SHORT_GAMES)} if game.round_limit else {}
    for _ in range(20):
        options = {
            n: any_value(shape, chance) for n, shape in shapes.items() if chance.random() < 0.5
        }
        with suppress(InvalidInput):
            return read(instance(ReplayRequest).load, body | {"options": options | limit})
    return read(instance(ReplayRequest).load, body)


def play(game: Game, request: Json, chance: Random) -> Sample:
    draft = Draft.create(game, Replay(game, request).table.created)
    tables, states = [draft.table], [as_json(draft.table.state)]
    for table in play_on(draft, chance):
        tables.append(table)
        states.append(as_json(table.state))
    return Sample(game, request, draft.events, tables, states, chance)


def play_on(draft: Draft, chance: Random) -> Iterator[Table]:
    """The table after each move, to the end."""
    for moves in count():
        if draft.table.finished:
            return
        if moves == MOST_MOVES:
            raise Broken(f"This one goes on after {MOST_MOVES:,} moves.")
        draft.move(*_any_turn(draft.table, chance))
        yield draft.table


def _any_turn(table: Table, chance: Random) -> tuple[int, Move]:
    if table.to_move != sorted(set(table.to_move) & set(range(table.setup.seats))):
        raise Broken(f"`to_move` must be a list of seats from low to high, not {table.to_move}.")
    seat = chance.choice(table.to_move)
    if not (moves := table.legal_moves(seat)):
        raise Broken(f"Seat {seat} is to move, but has no legal move in {table.state}.")
    return seat, chance.choice(moves)
