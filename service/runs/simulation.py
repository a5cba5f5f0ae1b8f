"""A simulation under way. Its items are deals."""

from math import inf

from msgspec import field, to_builtins

from cardfold.compiled import QUICK_BOTS
from cardfold.engine import Json
from cardfold.engine.specs import SimulationSpec
from cardfold.games import GAMES
from cardfold.simulation.pace import Pace
from cardfold.simulation.summary import summarise
from cardfold.simulation.tally import Tally
from service import keys
from service.runs.run import Lease, Run

SLOW_GAME = 10_000  # roughly, the cost of one on the plain rules or with a bot that searches


class SimulationRun(Run, kw_only=True):
    noun, tag, items_are, tally_type = "simulation", keys.SIMULATIONS, "deals", Tally
    metric = ("games_simulated", "Games counted in simulations.")

    request: SimulationSpec
    pace: Pace = field(default_factory=Pace)

    @property
    def items(self) -> range:
        return self.request.deals

    def next_size(self, left: int, workers: int) -> int:
        return self.pace.next_size(left, workers)

    def rank(self) -> tuple[float, int]:
        """The young go first, the smallest of them before all. The rest keep the order of turns."""
        if not self.is_young:
            return inf, 0
        game, bots = GAMES[self.request.game], set(self.request.kinds)
        is_quick = game.kernel and (not game.choices or bots.issubset(QUICK_BOTS))
        return self.left * (1 if is_quick else SLOW_GAME), -self.created_at

    def play(self, chunk: Lease) -> Tally:
        from cardfold.simulation.chunks import play
        from cardfold.simulation.counting import tally_of

        return tally_of(play(self.request, chunk.first, chunk.size))

    def learn(self, chunk: Lease, seconds: float) -> None:
        super().learn(chunk, seconds)
        self.pace.learn(chunk.size, seconds)

    def show(self, tally: Tally) -> Json:
        request: Json = to_builtins(self.request)
        progress = {"games_done": self.done, "summary": summarise(self.request, tally)}
        return super().show(tally) | request | progress
