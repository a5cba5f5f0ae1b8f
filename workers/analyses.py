"""What a worker does with an analysis."""

from cardfold.analysis import judge
from service.runs import Chunk
from service.runs.analysis import AnalysisRun, Judgements

COST = 1_000_000  # as a simulation's is reckoned: about a second's worth of quick games


def rank(run: AnalysisRun) -> tuple[float, int]:
    """In the order of their coming, and before all but the smallest simulations."""
    return COST, run.created_at


def play_chunk(run: AnalysisRun, chunk: Chunk) -> Judgements:
    judged = judge(run.request, slice(chunk.first, chunk.first + chunk.size))
    return Judgements(dict(enumerate(judged, chunk.first)))
