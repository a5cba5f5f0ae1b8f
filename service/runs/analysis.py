"""An analysis under way. Its items are the moves of a record."""

from msgspec import Struct

from cardfold.engine import Json
from cardfold.engine.specs import Record
from service.runs import Run

MOVES_IN_A_CHUNK = 16  # well under a second, which is how long other runs then wait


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
    noun, items_are, tally_type = "analysis", "moves", Judgements

    request: Record

    def __post_init__(self) -> None:
        if not self.items:
            self.status = "finished"

    @property
    def items(self) -> range:
        return range(len(self.request.moves or ()))

    def next_size(self, left: int, workers: int) -> int:
        return min(left, MOVES_IN_A_CHUNK)

    def show(self, tally: Judgements) -> Json:
        about = {
            name: getattr(self.request, name)
            for name in ("game", "seed", "deal", "options", "layout")
        }
        about["total_moves"] = len(self.items)
        return super().show(tally) | about | {"moves": tally.from_the_start()}
