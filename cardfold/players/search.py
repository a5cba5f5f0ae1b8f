"""`search` for any game that has `imagine`: sequential halving, over worlds that fit the view."""

from cardfold.engine import Game, Generator, Json, Move
from cardfold.players.playouts import try_moves, worlds

PLAYOUTS = 320  # for a move, unless it is `search:N`


def search(game: Game, view: Json, chance: Generator, playouts: int) -> Move:
    """Each heat drops the worse half of the moves. Of too many, it tries a sample."""
    most = max(2, min(playouts // 2, 16), playouts // 8)  # more would leave too little for each
    tried = chance.shuffled(view["legal_moves"])[:most]
    moves: list[Move] = list(map(game.move_from, tried))
    totals, imagined = [0.0] * len(moves), worlds(game, view, chance)
    while 1 < len(moves) <= playouts:
        heats_left = (len(moves) - 1).bit_length()
        for _ in range(max(1, playouts // (heats_left * len(moves)))):
            payoffs = try_moves(next(imagined), view["seat"], moves, chance.word())
            totals = [total + payoff for total, payoff in zip(totals, payoffs, strict=True)]
            playouts -= len(moves)
        kept = sorted(range(len(moves)), key=lambda n: -totals[n])[: (len(moves) + 1) // 2]
        moves, totals = [moves[n] for n in kept], [totals[n] for n in kept]
    return moves[0]
