"""A user's bot, which gets its seat's view and 64 random bits, and answers in JSON."""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import lru_cache, partial
from random import Random

from cardfold.engine import Draft, Game, IllegalMove, Json, Move, Problem, Table, as_json
from cardfold.engine.chance import first_word
from cardfold.engine.events import GameCreated
from cardfold.engine.views import Viewer, show_view
from cardfold.input.base import read
from cardfold.input.moves import load_move
from cardfold.players.script_main import Choose as Choose
from cardfold.players.script_main import as_line


class BadAnswer(IllegalMove):
    """A bot failed in one move, and can be asked for the next."""


class OwnBot(ABC):
    """It plays one seat at a time."""

    seconds: float | None = None  # that its last move took, unless it was also starting
    spell: Callable[[object], str] = repr  # an answer, as its author wrote it
    _game: GameCreated | None = None  # whose view is at hand

    def __call__(self, table: Table, seat: int) -> Move:
        game, setup = table.game, table.setup
        if table.created is not self._game:
            self._game, self._view = table.created, show_view("local", table, Viewer(seat))
        view = self._view  # of which only these change in a game without clocks or stand-ins
        view["seq"], view["turn"], view["to_move"] = table.seq, table.turn, table.to_move
        view["state"] = game.show(table.state, seat)
        view["legal_moves"] = legal = game.legal_moves(table.state, seat)
        line = self.ask(view, first_word(setup.seed, setup.deal, f"bot {seat}", table.turn))
        try:
            sent, move = _read(game, line)
            if "turn" in sent or move not in legal:
                Draft(table).sent_move(seat, sent)  # says why not
        except (TypeError, ValueError, RecursionError) as why:
            code = why.code if isinstance(why, Problem) else "illegal_move"
            told = f"returned an illegal move, {self.spell(json.loads(line))[:200]}. {why}"
            raise BadAnswer(told, code) from None
        return move

    @abstractmethod
    def ask(self, view: Json, word: int) -> bytes: ...

    def load(self) -> None:
        """See that it can start."""
        return

    def close(self, grace: float = 0) -> None:
        """End its process. It gets a new one if it is asked again."""
        return


@lru_cache(maxsize=1024)
def _read(game: Game, line: bytes) -> tuple[Json, Move]:
    sent = read(partial(load_move, game), json.loads(line))
    return sent, game.move_from(sent)


class Function(OwnBot):
    """In the caller's own process, so that it can be any callable, and its errors come through."""

    def __init__(self, choose: Choose) -> None:
        self.choose = choose

    def ask(self, view: Json, word: int) -> bytes:
        return as_line(self.choose(as_json(view), Random(word)))
