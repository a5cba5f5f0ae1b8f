"""Loading a game of one's own. Only a setting, a command line or Python code can ask for it."""

import os
import re
from math import inf
from pathlib import Path
from string import Formatter

import msgspec

from cardfold.cards import CardGame
from cardfold.engine import Event, Game, InvalidInput, Move, MoveEvent, Unusable, limits
from cardfold.engine.events import HUMAN, OPEN, RANDOM
from cardfold.engine.shapes import fields_of
from cardfold.games import BUILT_IN, GAMES
from cardfold.input.derived import schema_of
from cardfold.user_code import import_source, own_traceback, split_list

SETTING = "CARDFOLD_GAMES"
ID = re.compile("[a-z][a-z0-9_]{0,63}")

SOURCES: dict[str, Game] = {}  # by file or module, so that another process can load them too


class BadGame(InvalidInput, Unusable):
    """Bad input to the program that gave it, and a bad setting to the service."""


def is_file(name: object) -> bool:
    return isinstance(name, str) and name.endswith(".py")


def load_listed() -> None:
    for source in split_list(os.environ.get(SETTING, "")):
        try:
            load(source)
        except BadGame as error:
            raise BadGame(f"{SETTING}: {error}") from None


def load(source: str, may_redefine: bool = False) -> Game:
    """Register the `GAME` of a file or a module, once."""
    key = str(Path(source).expanduser().resolve()) if is_file(source) else source
    if key not in SOURCES:
        if is_file(source) and not Path(key).is_file():
            raise BadGame(f"There is no file {source}.")
        try:
            module = import_source(key)
        except (Exception, SystemExit) as error:
            raise BadGame(f"Cannot import the game {source}.\n{own_traceback(error)}") from None
        if not isinstance(game := getattr(module, "GAME", None), Game):
            raise BadGame(f"{source} needs a GAME, an instance of a subclass of Game.")
        SOURCES[key] = adopt(game, source) if may_redefine else _admit(game, source)
    return SOURCES[key]


def source_of(game: Game) -> str | None:
    """What another process can load it from. One that a program made has none."""
    return next((source for source, loaded in SOURCES.items() if loaded is game), None)


def adopt(game: Game, source: str | None = None) -> Game:
    """A program's game. It replaces one whose class has the same name, as when a cell is rerun."""
    known = GAMES.get(getattr(game, "id", ""))
    if known is game or (type(known) is type(game) and known.__getstate__() == game.__getstate__()):
        return known or game
    replaces = known not in BUILT_IN and type(known).__name__ == type(game).__name__
    return _admit(game, source or type(game).__name__, replaces)


def _admit(game: Game, source: str, replaces: bool = False) -> Game:
    try:
        _check_declarations(game)
        _check_types(game)
        is_free = replaces or GAMES.get(game.id, game) is game
        _require(is_free, f"There is a game with the id {game.id} already. Give this one its own.")
    except (TypeError, NameError, ValueError, Unusable) as error:
        raise BadGame(f"{source}: {error}") from None
    GAMES[game.id] = game
    return game


def _require(condition: object, demand: str) -> None:
    if not condition:
        raise BadGame(demand)


def _check_declarations(game: Game) -> None:
    game_id, seats = getattr(game, "id", None), getattr(game, "seats", None)
    is_id = isinstance(game_id, str) and ID.fullmatch(game_id)
    _require(is_id, "A game needs an `id` of lower-case letters, digits and underscores.")
    _require(isinstance(getattr(game, "name", None), str), "A game needs a `name`.")
    fits = isinstance(seats, range) and seats and set(seats) <= set(range(1, limits.SEATS + 1))
    _require(fits, f"A game needs `seats`, a range within 1 to {limits.SEATS}, like range(2, 5).")
    _require(RANDOM in game.bots, "`bots` must have `random`, which moves when time runs out.")
    bots_fit = all(ID.fullmatch(bot) and bot not in (HUMAN, OPEN) for bot in game.bots)
    _require(bots_fit, "Each of `bots` needs a name like an id, other than `human` and `open`.")
    limit = fields_of(game.options).get(game.round_limit or "")
    is_number = limit and limit.kind is int and not limit.nullable
    _require(not game.round_limit or is_number, "`round_limit` must name an `int` among `options`.")
    for _, name, _, _ in Formatter().parse(" ".join(game.outcomes.values())):
        is_known = not name or name in fields_of(game.result)
        _require(is_known, f"`outcomes` has {{{name}}}, but no result has.")
    low, high = game.payoff_range
    fits = -inf < low < high < inf and (game.has_own_payoffs or (low, high) == (0, 1))
    _require(fits, "`payoff_range` must be the lowest and the highest of its own `payoffs`.")
    whole = not any(figure.per_seat and figure.only_when for figure in game.figures)
    _require(whole, "A figure can have `per_seat` or `only_when`, but not both.")
    needs_choose = game.choices and len(game.bots) > 1 and not game.kernel
    _require(not needs_choose or type(game).choose is not Game.choose, "`bots` needs `choose`.")


def _check_types(game: Game) -> None:
    typed = (
        game.parameters
        and isinstance(game.state_type, type)
        and issubclass(game.state_type, msgspec.Struct)
    )
    _require(typed, "A game inherits from Game[State, its moves, its events].")
    for kind in (game.state_type, game.options):
        has_defaults = not any(field.required for field in msgspec.structs.fields(kind))
        _require(has_defaults, f"Each field of {kind.__name__} needs a default.")
    for move in game.move_types.values():
        _require(issubclass(move, Move), f"{move.__name__} must inherit from Move.")
        _require_free(move, "seat", "turn")
    for event in game.event_types.values():
        _require(issubclass(event, Event), f"{event.__name__} must inherit from Event.")
        _require_free(event, "seq")
        records = not issubclass(event, MoveEvent) or event.move is not MoveEvent.move
        _require(records, f"{event.__name__} needs a method `move`, to say which it records.")
    sent: list[type | None] = [game.options, game.layout, *game.move_types.values()]
    for part in filter(None, sent):
        schema_of(part)
    _require(not isinstance(game, CardGame) or game.piles, "A CardGame's state needs some piles.")
    msgspec.json.Decoder(game.any_event)  # refuses two events of one name, and untyped fields


def _require_free(kind: type[msgspec.Struct], *names: str) -> None:
    for name in names:
        _require(name not in kind.__struct_fields__, f"{kind.__name__} may have no field {name}.")
