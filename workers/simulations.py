"""What a worker does with a simulation."""

from math import inf

from cardfold.compiled import QUICK_BOTS
from cardfold.games import GAMES
from cardfold.simulation.chunks import play
from cardfold.simulation.counting import tally_of
from cardfold.simulation.tally import Tally
from service.runs import Chunk
from service.runs.simulation import SimulationRun

SLOW_GAME = 10_000  # roughly, the cost of one on the plain rules or with a bot that searches


def rank(run: SimulationRun) -> tuple[float, int]:
    """The young go first, the smallest of them before all. The rest keep the order of turns."""
    if not run.is_young:
        return inf, 0
    game, bots = GAMES[run.request.game], set(run.request.kinds)
    is_quick = game.kernel and (not game.choices or bots.issubset(QUICK_BOTS))
    return run.left * (1 if is_quick else SLOW_GAME), -run.created_at


def play_chunk(run: SimulationRun, chunk: Chunk) -> Tally:
    return tally_of(play(run.request, chunk.first, chunk.size))
