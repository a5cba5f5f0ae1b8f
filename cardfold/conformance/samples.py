"""Random games to try the claims on."""

from collections.abc import Iterator
from contextlib import suppress
from random import Random
from typing import Any, Literal, NamedTuple, Union

from cardfold.engine import Draft, Event, Game, InvalidInput, Json, Move, Table, as_json, limits
from cardfold.engine.play import play
from cardfold.engine.replay import Replay
from cardfold.engine.shapes import Shape, fields_of
from cardfold.engine.specs import Record
from cardfold.engine.words import literal
from cardfold.input.requests import ReplayRequest

SHORT_GAMES = (5, 120)  # rounds, where an option limits them
SPAN = 12  # of the values tried for a number


class Broken(Exception):
    """A claim does not hold. The message says how."""


class Sample(NamedTuple):
    game: Game
    record: Record
    events: list[Event]
    tables: list[Table]  # before each move, and at the end
    states: list[Json]  # as JSON, of each of those tables when it was new
    chance: Random


def spell_record(record: Record) -> str:
    game = {"seed": record.seed, "options": record.options, "layout": record.layout}
    return f"With {len(record.players)} players and {literal(game)}"


def quick_bots(game: Game) -> list[str]:
    """All its bots, with little effort for the `search` that `imagine` gives it."""
    return [bot if bot in game.bots else f"{bot}:4" for bot in game.all_bots]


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


def any_request(game: Game, seats: int, chance: Random) -> Record:
    """Options that the game refuses together are drawn again, and in the end left out."""
    body = {"game": game.id, "players": seats, "seed": str(chance.getrandbits(32))}
    shapes = fields_of(game.options)
    limit = {game.round_limit: chance.choice(SHORT_GAMES)} if game.round_limit else {}
    for _ in range(20):
        options = {n: any_value(one, chance) for n, one in shapes.items() if chance.random() < 0.5}
        with suppress(InvalidInput):
            return ReplayRequest.read(body | {"options": options | limit})
    return ReplayRequest.read(body)


def sample_of(game: Game, record: Record, chance: Random) -> Sample:
    draft = Draft.create(game, Replay(game, record).table.created)
    tables, states = [draft.table], [as_json(draft.table.state)]
    for table in play_at_random(draft, chance):
        tables.append(table)
        states.append(as_json(table.state))
    return Sample(game, record, draft.events, tables, states, chance)


def play_at_random(draft: Draft, chance: Random) -> Iterator[Table]:
    """The table after each move, to the end. Seats that are due together move in any order."""
    seats = draft.table.setup.seats

    def any_seat(due: list[int]) -> list[int]:
        if due != sorted(set(due) & set(range(seats))):
            raise Broken(f"`to_move` must be a list of seats from low to high, not {due}.")
        return due and [chance.choice(due)]

    def any_move(table: Table, seat: int) -> Move:
        return chance.choice(table.legal_moves(seat))

    for _ in play(draft, [any_move] * seats, any_seat):
        if draft.table.moves > limits.MOVES:
            raise Broken(f"This one goes on after {limits.MOVES:,} moves, the most in a record.")
        yield draft.table
