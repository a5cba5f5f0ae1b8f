"""What a worker does with an analysis."""

from cardfold.analysis import judge
from service.runs import Chunk, Run
from service.runs.analysis import Judgements

COST = 1_000_000  # as a simulation's is reckoned: about a second's worth of quick games


def rank(run: Run) -> tuple[float, int]:
    """In the order of their coming, and before all but the smallest simulations."""
    return COST, run.created_at


def play_chunk(run: Run, chunk: Chunk) -> Judgements:
    judged = judge(run.request, slice(chunk.first, chunk.first + chunk.size))
    return Judgements(dict(enumerate(judged, chunk.first)))
