"""An analysis under way. Its items are the moves of a record."""

from msgspec import Struct

from cardfold.engine import Json
from cardfold.engine.specs import Record
from cardfold.games import GAMES
from service import keys
from service.runs.run import Lease, Run

MOVES_IN_A_CHUNK = 16  # well under a second, which is how long other runs then wait
COST = 1_000_000  # as a simulation's is reckoned: about a second's worth of quick games


class Judgements(Struct):
    by_index: dict[int, Json] = {}

    def add(self, other: "Judgements") -> "Judgements":
        return Judgements(self.by_index | other.by_index)

    def from_the_start(self) -> list[Json]:
        """Up to the first gap, as chunks may end in any order."""
        moves: list[Json] = []
        while len(moves) in self.by_index:
            moves.append(self.by_index[len(moves)])
        return moves


class AnalysisRun(Run, kw_only=True):
    noun, tag, items_are, tally_type = "analysis", keys.ANALYSES, "moves", Judgements
    metric = ("moves_analysed", "Moves judged in analyses.")

    request: Record

    def __post_init__(self) -> None:
        if not self.items:
            self.status = "finished"

    @property
    def items(self) -> range:
        return range(len(self.request.moves or ()))

    def next_size(self, left: int, workers: int) -> int:
        return min(left, MOVES_IN_A_CHUNK if GAMES[self.request.game].kernel else 1)

    def rank(self) -> tuple[float, int]:
        """In the order of their coming, and before all but the smallest simulations."""
        return COST, self.created_at

    def play(self, chunk: Lease) -> Judgements:
        from cardfold.analysis import judge

        judged = judge(self.request, slice(chunk.first, chunk.first + chunk.size))
        return Judgements(dict(enumerate(judged, chunk.first)))

    def show(self, tally: Judgements) -> Json:
        about = {
            name: getattr(self.request, name)
            for name in ("game", "seed", "deal", "options", "layout")
        }
        about["total_moves"] = len(self.items)
        return super().show(tally) | about | {"moves": tally.from_the_start()}
