"""A simulation under way. Its items are deals."""

from msgspec import field, to_builtins

from cardfold.engine import Json
from cardfold.engine.specs import SimulationSpec
from cardfold.games import GAMES
from cardfold.simulation.pace import Pace
from cardfold.simulation.summary import summarise
from cardfold.simulation.tally import Tally
from service.runs import Chunk, Run


class SimulationRun(Run, kw_only=True):
    noun, items_are, tally_type = "simulation", "deals", Tally

    request: SimulationSpec
    pace: Pace = field(default_factory=Pace)

    def __post_init__(self) -> None:
        if game := GAMES.get(self.request.game):
            self.format = game.format_with(self.request.kinds)

    @property
    def items(self) -> range:
        return self.request.deals

    def next_size(self, left: int, workers: int) -> int:
        return self.pace.next_size(left, workers)

    def learn(self, chunk: Chunk, seconds: float) -> None:
        super().learn(chunk, seconds)
        self.pace.learn(chunk.size, seconds)

    def show(self, tally: Tally) -> Json:
        request: Json = to_builtins(self.request)
        progress = {"games_done": self.done, "summary": summarise(self.request, tally)}
        return super().show(tally) | request | progress
