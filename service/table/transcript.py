"""A game in words, with every card open."""

import json
from collections.abc import Iterator, Sequence

from schemas.fields import literal
from schemas.games import GAMES
from service.games.cards import spell, spell_by_seat
from service.games.rules import Json
from service.table.names import shown_names
from service.table.replay import Replay
from service.table.state import Table

ENDINGS = {
    "won": "Won by {winners} in round {rounds}.",
    "draw": "A draw in round {rounds}.",
    "endless": "Endless, as round {rounds} proves.",
    "round_limit": "Stopped at the limit of {rounds} rounds.",
}


def transcript(replay: Replay) -> Iterator[str]:
    table = replay.table
    names = shown_names([seat.name for seat in table.seats])
    for event in replay.events():
        match event["type"]:
            case "game_created":
                yield from _heading(table, names)
            case "game_finished":
                yield from _ending(event["result"], names)
            case _:
                yield table.rules.narrate(event, names)
    if not replay.table.finished:
        yield f"\nUnfinished. To move: {', '.join(names[seat] for seat in replay.table.to_move)}"


def _heading(table: Table, names: Sequence[str]) -> Iterator[str]:
    setup = table.setup
    yield f"{GAMES[setup.game].name}, seed {literal(setup.seed)}, deal {setup.deal}"
    yield f"Players: {spell_by_seat(names, (f'({seat.kind})' for seat in table.seats))}"
    yield f"Options: {spell_options(setup.options)}\n"


def spell_options(options: Json) -> str:
    return spell(f"{name}={json.dumps(value)}" for name, value in options.items()).replace('"', "")


def _ending(result: Json, names: Sequence[str]) -> Iterator[str]:
    winners = " and ".join(names[seat] for seat in result["winners"])
    yield "\n" + ENDINGS[result["outcome"]].format(winners=winners, rounds=result["rounds"])
    for name, value in result.items():
        if name not in ("outcome", "winners", "rounds"):
            figures = spell_by_seat(names, value) if isinstance(value, list) else value
            yield f"{name.replace('_', ' ').capitalize()}: {figures}"
