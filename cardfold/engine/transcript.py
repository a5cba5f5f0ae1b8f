"""A game in words, with every card open."""

import json
from collections.abc import Iterator, Sequence

from cardfold.engine.events import Ending, GameCreated, GameFinished, Result
from cardfold.engine.game import Game
from cardfold.engine.replay import Replay
from cardfold.engine.values import Json
from cardfold.engine.words import literal, shown_names, spell, spell_by_seat


def transcript(replay: Replay) -> Iterator[str]:
    game, names = replay.table.game, shown_names([seat.name for seat in replay.table.seats])
    for event in replay.events():
        match event:
            case GameCreated():
                yield from _heading(game, event, names)
            case GameFinished(result):
                yield from _ending(game, result, names)
            case _:
                yield event.narrate(names)
    if not replay.table.finished:
        yield f"\nUnfinished. To move: {', '.join(names[seat] for seat in replay.table.to_move)}"


def _heading(game: Game, created: GameCreated, names: Sequence[str]) -> Iterator[str]:
    yield f"{game.name}, seed {literal(created.seed)}, deal {created.deal}"
    yield f"Players: {spell_by_seat(names, (f'({seat.kind})' for seat in created.players))}"
    yield f"Options: {spell_options(created.options) or 'none'}\n"


def spell_options(options: Json) -> str:
    return spell(f"{name}={json.dumps(value)}" for name, value in options.items()).replace('"', "")


def _ending(game: Game, result: Ending, names: Sequence[str]) -> Iterator[str]:
    winners = " and ".join(names[seat] for seat in result["winners"])
    yield "\n" + game.outcomes[result["outcome"]].format_map({**result, "winners": winners})
    for name, value in result.items():
        if name not in Result.__annotations__:
            is_by_seat = isinstance(value, list) and len(value) == len(names)
            figures = spell_by_seat(names, value) if is_by_seat else value
            yield f"{name.replace('_', ' ').capitalize()}: {figures}"


def view_in_words(game: Game, view: Json) -> Iterator[str]:
    """For a terminal or a language model. What users typed is quoted, and so stays on its line."""
    seat, result = view["seat"], view["result"]
    yield f"{game.name}, game {view['id']}. The rules: GET /v1/rules/{game.id}"
    yield f"Options: {spell_options(view['options']) or 'none'}"
    yield "You are watching." if seat is None else f"You are seat {seat}."
    for number, player in enumerate(view["players"]):
        name = f", named {literal(player['name'])}" if player["name"] else ""
        yield f"Seat {number}: {player['kind']}{name}"
    yield "\nWhat you see. A list with an item for each seat begins with seat 0."
    yield from _facts(view["state"])
    if result:
        yield from _ending(game, result, [f"seat {n}" for n in range(len(view["players"]))])
    elif view["status"] == "waiting":
        yield "\nThe game begins once every open seat is taken."
    else:
        until = f", until {view['deadline']}" if view["deadline"] else ""
        movers = " and ".join(map(str, view["to_move"]))
        yield f"\nTurn {view['turn']}. To move: seat {movers}{until}."
    for left in view.get("forfeits", ()):
        yield f"Seat {left} has used up its time and forfeited, so it wins nothing."
    if view["legal_moves"]:
        yield f"Send one of these as the body of POST /v1/games/{view['id']}/moves:"
        yield from map(literal, view["legal_moves"])


def _facts(fields: Json) -> Iterator[str]:
    for name, value in fields.items():
        yield f"  {literal(name)[1:-1].replace('_', ' ')}: {literal(value)}"
