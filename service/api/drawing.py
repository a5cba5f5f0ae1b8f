"""What a page needs to know to draw a game that it has no code for."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from cardfold.cards import CardGame
from cardfold.engine import Draft, Game, Json, MoveEvent, as_json
from cardfold.engine.draft import game_created
from cardfold.engine.events import RANDOM, Seat, tag_of
from cardfold.engine.play import play
from cardfold.engine.specs import GameSpec
from cardfold.games import BUILT_IN
from cardfold.players import bots_at

SAMPLED_MOVES = 300
FOLD = ("evolve", "to_move", "show", "show_secrets")


def drawing_of(game: Game) -> Json:
    base = base_of(game)
    is_folded_alike = base and game.parameters == base.parameters and not _overrides(game, base)
    moves = [tag for tag, kind in game.event_types.items() if issubclass(kind, MoveEvent)]
    return {
        "table_of": base.id if base and is_folded_alike else None,
        "piles": game.piles if isinstance(game, CardGame) else {},
        "by_seat": [] if game in BUILT_IN else _lists_by_seat(game),
        "move_events": moves,
    }


def base_of(game: Game) -> Game | None:
    """The built-in game whose house rule it is."""
    return next((one for one in BUILT_IN if isinstance(game, type(one)) and one is not game), None)


def _overrides(game: Game, base: Game) -> bool:
    return any(getattr(type(game), name) is not getattr(type(base), name) for name in FOLD)


def _lists_by_seat(game: Game) -> list[str]:
    """No type says so, but such a list has an item for each seat all through a game."""
    fits: dict[str, bool] = {}
    with suppress(Exception, SystemExit):  # rules that fail are told of when they are played
        for seats in {game.seats[0], game.seats[-1]}:
            for part, fields in _shown_in_a_game(game, seats):
                for name, value in as_json(fields).items():
                    if isinstance(value, list) and (value or part != "state"):
                        path = f"{part}.{name}"
                        fits[path] = fits.get(path, True) and len(value) == seats
    return sorted(path for path, does in fits.items() if does)


def _shown_in_a_game(game: Game, seats: int) -> Iterator[tuple[str, object]]:
    spec = GameSpec(game=game.id, players=(), seed="sample")
    draft = Draft.create(game, game_created(game, spec, [Seat(RANDOM)] * seats))
    for table, seat, _ in islice(play(draft, bots_at(draft.table)), SAMPLED_MOVES):
        yield "state", {**game.show(table.state, seat), **game.show_secrets(table.state)}
    own = (event for event in draft.events[1:] if not isinstance(event, MoveEvent))
    yield from ((tag_of(type(event)), event) for event in own)
