"""The one loop that plays a game on, for every game and every kind of player."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Protocol

from cardfold.engine.draft import Sketch
from cardfold.engine.errors import Unusable
from cardfold.engine.events import Move
from cardfold.engine.table import Table

Turn = tuple[Table, int, Move]  # the table before a move, the mover, and the move
Player = Callable[[Table, int], Move]  # gives the move of a seat that owes one


class Playable(Protocol):
    """A `Draft`, or a kernel that stands in for one."""

    table: Table

    def move(self, seat: int, move: Move) -> None: ...


def play(
    game: Playable,
    players: Sequence[Player | None],
    order: Callable[[list[int]], Iterable[int]] = iter,
) -> Iterator[Turn]:
    """Make moves until no seat that has a player owes one, and give each once it is made.

    Seats that are due together move from low to high, unless `order` says otherwise.
    """
    while True:
        table = game.table
        for seat in order(table.to_move):
            if player := players[seat]:
                break
        else:
            return
        try:
            game.move(seat, move := player(table, seat))
        except Exception:
            _require_a_legal_move(table, seat)  # or else the game is at fault, not the player
            raise
        yield table, seat, move


def played_out(table: Table, players: Sequence[Player], most_moves: int | None = None) -> Table:
    """Where these take a dealt game, without its events."""
    deque(islice(play(sketch := Sketch(table), players), most_moves), maxlen=0)
    return sketch.table


def only_move(table: Table, seat: int) -> Move:
    """The player of a game without choices."""
    move: Move = table.game.legal_moves(table.state, seat)[0]
    return move


def _require_a_legal_move(table: Table, seat: int) -> None:
    if not table.legal_moves(seat):
        raise Unusable(
            f"{table.game.name} is stuck in turn {table.turn} of deal {table.setup.deal}: seat "
            f"{seat} is to move, but has no legal move. Give it one, such as a pass, or leave it "
            "out of `to_move`."
        ) from None
