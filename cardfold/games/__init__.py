"""The games that can be played: those built in, and any that the user has had loaded."""

from cardfold.engine import Game, Problem
from cardfold.engine.words import quote
from cardfold.games import twelve_days, twelve_days_of_christmas, war


class Registry(dict[str, Game]):
    def __missing__(self, game_id: str) -> Game:
        """Requests are checked, so this is the id of something that was stored."""
        detail = f"The game {quote(game_id)} is not loaded here. CARDFOLD_GAMES must list its file."
        raise Problem("game_not_loaded", detail, retry_after=60)


BUILT_IN: tuple[Game, ...] = (war.GAME, twelve_days.GAME, twelve_days_of_christmas.GAME)
GAMES = Registry((game.id, game) for game in BUILT_IN)
