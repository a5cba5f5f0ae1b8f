"""What an environment needs of a game: that part of its kernel."""

from cardfold import compiled
from cardfold.compiled.kernel import Environment
from cardfold.engine import Game, invalid
from cardfold.games import GAMES


def parts_of(game: Game) -> Environment:
    parts = compiled.load(game.kernel).environment if game.kernel and game.choices else None
    if parts is None:
        others = ", ".join(other.id for other in GAMES.values() if other.kernel and other.choices)
        lack = "kernel" if game.choices else "choices to learn"
        raise invalid({"game": [f"{game.name} has no {lack}, so no environment. Use {others}."]})
    return parts
