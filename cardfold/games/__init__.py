"""The games that can be played: those built in, and any that the user has had loaded."""

from cardfold.engine.errors import Problem, Unusable
from cardfold.engine.game import Game
from cardfold.engine.words import normalise, quote
from cardfold.games import twelve_days, twelve_days_of_christmas, war

BUILT_IN: tuple[Game, ...] = (war.GAME, twelve_days.GAME, twelve_days_of_christmas.GAME)
GAMES = {game.id: game for game in BUILT_IN}


def find(typed: str) -> Game | None:
    """The game that has this id, or else this name. No code is ever loaded for it."""
    name = normalise(typed)
    return GAMES.get(name) or next((g for g in GAMES.values() if normalise(g.name) == name), None)


def stored(game_id: str) -> Game:
    """The game that something was stored with."""
    if game_id not in GAMES:
        detail = f"The game {quote(game_id)} is not loaded here. CARDFOLD_GAMES must list its file."
        raise Problem("game_not_loaded", detail, retry_after=60)
    return GAMES[game_id]


def register(game: Game) -> Game:
    if GAMES.setdefault(game.id, game) is not game:
        raise Unusable(f"There is a game with the id {game.id} already. Give this one its own.")
    return game
